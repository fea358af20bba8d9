// pair_style cosine/squared, a well of depth epsilon that rises to 0 between sigma and the cutoff r_c:
//   E = -epsilon cos(pi (r - sigma) / (2 (r_c - sigma)))^2
// Below sigma the energy is -epsilon + core ((sigma / r)^6 - 1)^2, with core = epsilon under the keyword wca. If the
// cutoff is sigma, there is no well.
// Cooke, Kremer, Deserno, Phys Rev E, 72, 011506 (2005).
#pragma once

PAIR_PARAMETERS(CosineSquared) {
  FORMULA_CUTOFF;
  real depth, core;
  IN_LENGTH(1) sigma;
  IN_LENGTH(-1) inverse_width;
};

#ifdef DEVICE
DEVICE PairTerm pair_term(const PairParameters p, const Pair pair) {
  const real inverse_r = reciprocal_root(pair.r_squared), inverse_r_squared = reciprocal(pair.r_squared);
  const real phase = fmax(root(pair.r_squared, 0, inverse_r).value - p.sigma, REAL(0.0)) * p.inverse_width;
  const real square = p.sigma * p.sigma * inverse_r_squared;
  const real excess = p.core != 0 ? fmax(square * square * square - 1, REAL(0.0)) : 0;
  const real pull = REAL(1.57079632679489661923) * p.depth * p.inverse_width * sinpi(phase);
  return pair_term_of(p.core * excess * excess - p.depth * (1 + cospi(phase)) / 2,
                      12 * p.core * excess * (excess + 1) * inverse_r_squared - pull * inverse_r);
}
#endif
