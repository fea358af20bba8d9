// E = shift - depth exp(-b r^2)
#pragma once

PAIR_PARAMETERS(Gauss) {
  FORMULA_CUTOFF;
  real depth;
  IN_LENGTH(-2) b;
  real energy_shift;
};

#ifdef DEVICE
DEVICE PairTerm pair_term(const PairParameters p, const Pair pair) {
  const real well = -p.depth * exp(-p.b * pair.r_squared);
  return pair_term_of(well + p.energy_shift, 2 * p.b * well);
}
#endif
