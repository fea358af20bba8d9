// pair_style gauss:
//   E = -A exp(-B r^2) + energy_shift
// A is an energy, and B is in 1/distance^2.
#pragma once

PAIR_PARAMETERS(Gauss) {
  FORMULA_CUTOFF;
  real A;
  IN_LENGTH(-2) B;
  real energy_shift;
};

#ifdef DEVICE
DEVICE PairTerm pair_term(const PairParameters p, const Pair pair) {
  const real well = -p.A * exp(-p.B * pair.r_squared);
  return pair_term_of(well + p.energy_shift, 2 * p.B * well);
}
#endif
