// The Coulomb term of pair_style lj/cut/coul/msm, which is the short-range part of multilevel summation:
//   E = C q_i q_j (1 / r - gamma(r / r_c) / r_c), with gamma(x) = sum of gamma[k] x^(2 k)
// The coefficients have no unit.
// Hardy, Stone, Schulten, Parallel Computing, 35, 164-177 (2009).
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
