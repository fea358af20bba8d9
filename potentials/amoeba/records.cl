// What the host and the kernels share about AMOEBA and HIPPO. Lengths are in Angstroms, and energies in kcal/mol.
//
// A *site* is an atom with its multipole. What never changes is kept by atom ID, on every rank. What changes has a
// *row* for each atom of all ranks: first the owned atoms of the first rank in its device's order, then those of the
// second, and so on, with equally many rows for each rank. Rows without an atom have the ID 0.
#pragma once

#include "kernels/core/shared.h"

BEGIN_SHARED

// These say how a site's neighbors define its local frame. The numbers are LAMMPS's.
enum { FRAME_NONE, FRAME_Z_ONLY, FRAME_Z_THEN_X, FRAME_BISECTOR, FRAME_Z_BISECTOR, FRAME_THREEFOLD };
// A site is linked to the atoms of its frame, and a hydrogen's van der Waals site is drawn towards its parent.
enum { LINK_Z, LINK_X, LINK_Y, LINK_PARENT, SITE_LINKS };
// These are the terms of the energy, in the order of compute pair.
enum { TERM_BUFFERED, TERM_REPULSION, TERM_DISPERSION, TERM_MULTIPOLE, TERM_POLARIZATION, TERM_TRANSFER, AMOEBA_TERMS };
// An atom's neighbors are sorted by their distance at the rebuild: those that the preconditioner takes, those that may
// come within the cutoff of the multipoles, and the rest.
enum { SHELL_CLOSE, SHELL_NEAR, SHELL_FAR, AMOEBA_SHELLS };

enum {
  // A pair's *relation* is 0, or 1 to 4 for 1-2 to 1-5 partners, plus SAME_GROUP within a polarization group.
  FIFTH_PARTNER = 4,
  SAME_GROUP = 8,
  RELATIONS = 16,
  // An entry of a list has the relation from this bit up.
  RELATION_SHIFT = 28,
  // A multipole is the charge, the dipole, and the quadrupole as xx, yy, zz, xy, xz, yz.
  MULTIPOLE_REALS = 10,
  // A block of the solver leaves so many sums.
  INDUCTION_SUMS = 4,
  // The least-squares predictor fits the latest dipoles by so many earlier ones.
  FITTED_STEPS = 6,
  GRAM_ENTRIES = (FITTED_STEPS + 1) * (FITTED_STEPS + 1),
};

// The last three index one table of ints. It has first the links that name this atom, each as SITE_LINKS * ID + link,
// and then the IDs of its 1-5 partners.
typedef struct {
  int kind, group, frame, links[SITE_LINKS];
  int first_referrer, first_partner, end;
} SiteRecord;

// Holds the parameters of one of Tinker's atom types.
SHARED_STRUCT(SiteKind) {
  real polarizability;
  // These are Thole's radius and strength for AMOEBA, and the core's charge and the valence's exponent for HIPPO.
  real damping[2];
  // The van der Waals site lies at this share of the way from the parent to the atom.
  real reduction;
  real repulsion_size, repulsion_exponent, repelling_electrons;
  real dispersion_size, dispersion_exponent;
  real transfer_size, transfer_exponent;
  int vdw_class;
};

// Holds the factors of one relation. The permanent field has two sets, which induce the d and the p dipoles.
SHARED_STRUCT(PairScales) { real buffered, repulsion, dispersion, multipole, field_d, field_p, mutual; };

// A term that is switched off has a negative cutoff.
SHARED_STRUCT(AmoebaTaper) { real cutoff, start, inverse_width; };
SHARED_STRUCT(EwaldSplit) { real cutoff, alpha; };

// Tells the kernels and the host how far the step has come. While `is_halted` is set, all kernels idle.
typedef struct {
  int is_halted;
  // The solver's first pass takes the guess, and each further one is an iteration.
  int is_solved, passes, has_failed;
  // This is the length of the longest row of near neighbors that did not fit.
  int longest;
  int lacks_site, is_out_of_range;
  // These two are as they were at the start of the present pass.
  int was_solved, passes_before;
} AmoebaProgress;

SHARED_STRUCT(AmoebaLaunch) {
  // The dipoles' error is the root of the squared residual times `error_scale`.
  accum tolerance, error_scale;
  // This is Coulomb's constant over the dielectric constant.
  real electric;
  MEMBER(AmoebaTaper) buffered, repulsion, transfer;
  real delta, gamma;
  MEMBER(EwaldSplit) multipole, polarization, dispersion;
  real near_cutoff, shell_ends[SHELL_FAR];
  real diagonal, peek;
  // This scales the mesh's force of permanent multipoles on induced dipoles; see Amoeba::shares_alpha.
  real permanent_share;
  int owned, first_row, rows_of_rank, rows, ids;
  // Each owned atom has room for so many sorted neighbors, and for so many near ones.
  int listed_room, near_room;
  int classes, is_periodic;
  int most_iterations, guesses, is_preconditioned;
};

// `is_for_solver` makes a kernel idle once the dipoles are solved for.
SHARED_STRUCT(MeshLayout) {
  accum steps_per_unit;
  int size[3];
  int is_for_solver;
};

// Describes a convolution of two real meshes S_0 and S_1, which are the two parts of a complex one.
SHARED_STRUCT(Convolution) {
  // This is the dispersion energy at k = 0, times the volume.
  accum uniform_term;
  real alpha[2];
  // The virial is that of the energy (electric / 2) sum of G Re(squares[n] |S_n|^2 + cross S_0* S_1
  // + with_permanent P* (S_0 + S_1)), where P is the second part of the permanent multipoles' spectrum.
  real electric, squares[2], cross, with_permanent;
  int first_modulus[2], first_tally;
};

END_SHARED
