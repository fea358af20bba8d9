// The numbers of a ReaxFF force field, as the host and the kernels share them. They have the names that they have in
// the supporting information of Chenoweth, van Duin and Goddard, J Phys Chem A, 112, 1040 (2008).
//
// Energies are in kcal/mol, and lengths in Angstroms. A flag is 0 or 1. All members of a table's struct have one type,
// so that the host can convert the table as a plain array.
#pragma once

#include "kernels/core/records.h"

BEGIN_SHARED

enum {
  NO_REAX_ELEMENT = -1,
  // A bond names its partner by a packed atom, with the partner's element from this bit up.
  PARTNER_BITS = 26,
  // These are the parts that an element can play in a hydrogen bond. An acceptor may be a donor too.
  AS_HYDROGEN = 1,
  AS_ACCEPTOR = 2,
};

// These are the columns of each kernel's sums. The first TOTAL_COUNT are as in the pair loop.
enum { SUM_BOND = TOTAL_COUNT, SUM_COORDINATION, SUM_LONE_PAIR, SUM_ANGLE, SUM_PENALTY, SUM_COALITION, ATOM_SUMS };
enum { SUM_TORSION = TOTAL_COUNT, SUM_CONJUGATION, TORSION_SUMS };

// These are the columns of the slopes that the terms scatter, for each bond and for each atom; see network.cl.
enum { BY_ORDER, BY_PI, BOND_SLOPES };
enum { BY_DELTA, BY_SBO, BY_EIGHTH_POWERS, BY_RAW_DELTA, RAW_MOMENT, SITE_SLOPES = RAW_MOMENT + 3 };

SHARED_STRUCT(ReaxGeneral) {
  real p_boc1, p_boc2;
  real p_trip1, p_trip2, p_trip3, p_trip4;
  real p_lp1, k_c2;
  real p_ovun3, p_ovun4, p_ovun6, p_ovun7, p_ovun8;
  real p_val6, p_val8, p_val9, p_val10;
  real p_pen2, p_pen3, p_pen4;
  real p_coa2, p_coa3, p_coa4;
  real p_tor2, p_tor3, p_tor4, p_cot2;
  // A bond needs a raw order of `least_order`. An angle or torsion needs corrected orders above `strong_order`, and an
  // angle a product of them above `least_product`.
  real least_order, strong_order, least_product;
  real hydrogen_bond_cutoff, cutoff;
  // This flag gives atoms without bonds their lone-pair and undercoordination energies.
  real counts_lone_atoms;
  // This is ACKS2's; see potentials/qeq/softness.cl.
  real softness;
};

SHARED_STRUCT(ReaxElement) {
  real valence, valence_e, valence_angle, valence_boc;
  real p_lp2, p_ovun2, p_ovun5, p_val3, p_val5;
  real chi, eta, softness_range;
  // A light element is one of the first row, whose lone pairs can break up.
  real is_light, is_carbon, hydrogen_bond_part;
};

// The raw order of a pair is the sum of weight exp(scale (r / radius)^power) over its sigma, pi and double pi bond.
SHARED_STRUCT(ReaxOrder) {
  accum weight[3], scale[3], power[3], log_radius[3];
  // No bond is longer than the root of this.
  accum range_squared;
};

SHARED_STRUCT(ReaxBond) {
  real De_sigma, De_pi, De_double_pi, p_be1, p_be2;
  real p_ovun1, p_boc3, p_boc4, p_boc5;
  real corrects_overcoordination, corrects_1_3, is_stabilized;
};

// Three elements may have several of these, of which those with a p_val1 of 0 are spare. The angle is in degrees.
SHARED_STRUCT(ReaxAngle) { real theta_00, p_val1, p_val2, p_val4, p_val7, p_pen1, p_coa1; };

SHARED_STRUCT(ReaxTorsion) { real V1, V2, V3, p_tor1, p_cot1; };

// These go by donor, hydrogen and acceptor. There is no such bond unless r0 is positive.
SHARED_STRUCT(ReaxHydrogenBond) { real r0, p_hb1, p_hb2, p_hb3; };

SHARED_STRUCT(ReaxLaunch) {
  // There are so many owned atoms, and so many with the remote ghosts. The network has a row for each of `centers`.
  int owned, atoms, centers;
  int elements, angle_sets;
  // The tables of reals share a buffer, in which the elements come first and the others start here.
  int bonds_at, angles_at, torsions_at, hydrogen_bonds_at;
  // The kernel's list has so many words for each thread, and the network so many slots for each center.
  int rows, slots;
  int rule_count;
  // ACKS2's potentials are so many accums apart.
  int potential_stride;
  int slot;
};

END_SHARED
