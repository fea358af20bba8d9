// What the host and the kernels share about REBO and AIREBO. The names are those of Stuart, Tutein and Harrison,
// J Chem Phys, 112, 6472-6486 (2000), and lengths are in length units.
#pragma once

#include "potentials/airebo/dispersion.cl"

// The sum of two elements names their pair. A type that is mapped to NULL has NO_ELEMENT.
enum { NO_ELEMENT = -1, CARBON, HYDROGEN, ELEMENT_PAIRS = 2 * HYDROGEN + 1 };
// An atom's bonds, and one more, fit the bits of a word. Diamond has 4, and a random gas as dense has 6 on average.
enum { MOST_REBO_BONDS = 28 };

// These are the splines over coordination numbers. Their knots lie at the integers from 0 on, with the first axis
// running fastest. Each knot has a value and its three slopes.
enum { SPLINE_P_CC, SPLINE_P_CH, SPLINE_PI_CC, SPLINE_PI_CH, SPLINE_PI_HH, SPLINE_T, SPLINE_COUNT };
enum { COORDINATION_KNOTS = 5, CONJUGATION_KNOTS = 10 };

// These are the splines g(cos theta): of carbon with few neighbors and with many, and of hydrogen.
enum { G_OF_OPEN_CARBON, G_OF_FULL_CARBON, G_OF_HYDROGEN, G_SPLINE_COUNT };
enum { G_PIECES = 4, G_COEFFICIENTS = 6 };

// Holds a polynomial in powers of cos theta - center.
SHARED_STRUCT(AngularPiece) { real center, coefficients[G_COEFFICIENTS], padding; };

// Holds the coefficients of V^R and V^A for a pair of elements. They are accums, since the two nearly cancel.
SHARED_STRUCT(BondPotential) { accum A, Q, alpha, B[3], beta[3], start_of_switch; };

// Holds the numbers of a pair of elements.
SHARED_STRUCT(ElementPair) {
  // These give the bond weights w, and the w' of the dihedral term.
  MEMBER(SwitchRange) weight, dihedral_weight;
  // This gives S(t_b) of the dispersion.
  MEMBER(SwitchRange) bond_order;
  real bond_cutoff_squared;
  // Between these squared distances, S(t_r) is neither 0 nor 1.
  real inner_squared, outer_squared;
  // This is epsilon of a torsion with these elements at its ends.
  real torsion;
};

SHARED_STRUCT(AireboParameters) {
  MEMBER(BondPotential) bonds[ELEMENT_PAIRS];
  MEMBER(ElementPair) pairs[ELEMENT_PAIRS];
  MEMBER(DispersionParameters) wells[ELEMENT_PAIRS];
  MEMBER(AngularPiece) g[G_SPLINE_COUNT][G_PIECES];
  // For each element, these cosines part the pieces of g.
  real g_bounds[2][G_PIECES - 1];
  // These go by a coordination number: the first blends carbon's two g, and the second says if a carbon is conjugated.
  MEMBER(SwitchRange) blend, conjugated;
  // This goes by 1 + cos theta, and takes dihedral angles out where a bond angle is straight.
  MEMBER(SwitchRange) straight;
  // lambda_jik = lambda_rate ((rho_k - r_ik) - (rho_j - r_ij)) around a hydrogen, with rho by element.
  real lambda_rate, rho[2];
};

// Describes LAMMPS's own neighbor bins, in the host's length units; see list_order.cl.
SHARED_STRUCT(HostBins) {
  coord origin[3];
  accum inverse_size[3];
};

// These are the parameters of the kernels. `rows` is that of the list which a kernel reads.
SHARED_STRUCT(AireboLaunch) {
  // `atoms` counts the remote ghosts too, and `packed` all ghosts.
  int owned, atoms, packed;
  int types, rows;
  int bond_rows;
  // So many threads share an atom's bonds, and its pairs. Both are powers of two.
  int bond_lanes, pair_lanes;
  // These count the blocks that take the bonds, and the threads that take the pairs.
  int bond_blocks, pair_threads;
  // The first says whether any pair of carbons and hydrogens may be left out of the lists.
  int has_exclusions, rule_count;
  int has_torsion, is_morse;
  int message, slot;
};
