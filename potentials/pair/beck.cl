// pair_style beck, a potential for helium:
//   E = A exp(-alpha r - beta r^6) - B / (r^2 + a^2)^3 (1 + (2.709 + 3 a^2) / (r^2 + a^2))
// A is an energy, B is in energy distance^6, a is a distance, alpha is in 1/distance and beta in 1/distance^6.
// Beck, Molecular Physics, 14, 311 (1968).
#pragma once

PAIR_PARAMETERS(Beck) {
  FORMULA_CUTOFF;
  real A;
  IN_LENGTH(6) B;
  IN_LENGTH(1) a;
  IN_LENGTH(-1) alpha;
  IN_LENGTH(-6) beta;
};

#ifdef DEVICE
DEVICE PairTerm pair_term(const PairParameters p, const Pair pair) {
  const real inverse_r = reciprocal_root(pair.r_squared), r = root(pair.r_squared, 0, inverse_r).value;
  const real steep = p.beta * pair.r_squared * pair.r_squared,
             repulsion = p.A * exp(-p.alpha * r - steep * pair.r_squared);
  const real inverse_s = reciprocal(pair.r_squared + p.a * p.a), attraction = p.B * inverse_s * inverse_s * inverse_s;
  const real correction = (REAL(2.709) / LENGTH_UNIT / LENGTH_UNIT + 3 * p.a * p.a) * inverse_s;
  return pair_term_of(repulsion - attraction * (1 + correction),
                      repulsion * (p.alpha * inverse_r + 6 * steep) - attraction * (6 + 8 * correction) * inverse_s);
}
#endif
