// Beck's helium potential: E = a exp(-alpha r - beta r^6) - b / s^3 (1 + (2.709 + 3 core^2) / s), with s = r^2 + core^2
#pragma once

PAIR_PARAMETERS(Beck) {
  FORMULA_CUTOFF;
  real a;
  IN_LENGTH(6) b;
  IN_LENGTH(1) core;
  IN_LENGTH(-1) alpha;
  IN_LENGTH(-6) beta;
};

#ifdef DEVICE
DEVICE PairTerm pair_term(const PairParameters p, const Pair pair) {
  const real inverse_r = reciprocal_root(pair.r_squared), r = root(pair.r_squared, 0, inverse_r).value;
  const real steep = p.beta * pair.r_squared * pair.r_squared,
             repulsion = p.a * exp(-p.alpha * r - steep * pair.r_squared);
  const real inverse_s = reciprocal(pair.r_squared + p.core * p.core),
             attraction = p.b * inverse_s * inverse_s * inverse_s;
  const real correction = (REAL(2.709) / LENGTH_UNIT / LENGTH_UNIT + 3 * p.core * p.core) * inverse_s;
  return pair_term_of(repulsion - attraction * (1 + correction),
                      repulsion * (p.alpha * inverse_r + 6 * steep) - attraction * (6 + 8 * correction) * inverse_s);
}
#endif
