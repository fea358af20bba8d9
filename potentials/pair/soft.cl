// pair_style soft:
//   E = A (1 + cos(pi r / r_c))
// A is an energy, and the cutoff r_c is a distance.
#pragma once

PAIR_PARAMETERS(Soft) {
  FORMULA_CUTOFF;
  real A;
  IN_LENGTH(-1) inverse_cutoff;
};

#ifdef DEVICE
DEVICE PairTerm pair_term(const PairParameters p, const Pair pair) {
  const real r = sqrt(pair.r_squared), turns = r * p.inverse_cutoff;
  return pair_term_of(p.A * (1 + cospi(turns)), r > 0 ? p.A * PI * p.inverse_cutoff * sinpi(turns) / r : 0);
}
#endif
