// The numbers with which a center sees a neighbor. SNAP has no energy of pairs, so the pair loop only gathers.
#pragma once

PAIR_PARAMETERS(SnapPair) {
  FORMULA_CUTOFF;
  // Atoms that are no further apart are not each other's neighbors.
  IN_LENGTH(2) least_square;
  // The second is 1 / (cutoff - rmin0). Each of the three is a real, and what rounding took from it.
  IN_LENGTH(1) rmin0[2];
  IN_LENGTH(-1) inverse_span[2];
  real rfac0[2], has_switch;
  // These are the middle and the half width of the inner switch.
  IN_LENGTH(1) sinner;
  IN_LENGTH(1) dinner;
  // The first two are the neighbor's, and the last multiplies the center's energy.
  real weight, channel, scale;
};

#ifdef DEVICE
DEVICE PairTerm pair_term(const PairParameters p, const Pair pair) { return pair_term_of(0, 0); }
#endif
