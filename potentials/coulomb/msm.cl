// The short-range part of multilevel summation: E = 1 / r - gamma(r / cutoff) / cutoff, where gamma is an even
// polynomial.
#pragma once

COULOMB_PARAMETERS(MsmCoulomb) {
  FORMULA_CUTOFF;
  IN_LENGTH(-1) inverse_cutoff;
  real gamma[6];
};

#ifdef DEVICE
DEVICE PairTerm coulomb_term(const CoulombParameters p, const Pair pair, const real weight) {
  const real inverse_r = reciprocal_root(pair.r_squared), square = pair.r_squared * p.inverse_cutoff * p.inverse_cutoff;
  Dual gamma = make_dual(0, 0);
#pragma unroll
  for (int k = 5; k >= 0; --k) gamma = make_dual(gamma.value * square + p.gamma[k], gamma.slope * square + gamma.value);
  return pair_term_of(weight * inverse_r - gamma.value * p.inverse_cutoff,
                      weight * inverse_r * inverse_r * inverse_r +
                          2 * gamma.slope * p.inverse_cutoff * p.inverse_cutoff * p.inverse_cutoff);
}
#endif
