// E = height (1 + cos(pi r / cutoff))
#pragma once

PAIR_PARAMETERS(Soft) {
  FORMULA_CUTOFF;
  real height;
  IN_LENGTH(-1) inverse_cutoff;
};

#ifdef DEVICE
DEVICE PairTerm pair_term(const PairParameters p, const Pair pair) {
  const real r = sqrt(pair.r_squared), turns = r * p.inverse_cutoff;
  return pair_term_of(p.height * (1 + cospi(turns)), r > 0 ? p.height * PI * p.inverse_cutoff * sinpi(turns) / r : 0);
}
#endif
