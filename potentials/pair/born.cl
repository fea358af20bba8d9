// Born, Mayer and Huggins: E = a exp((sigma - r) / rho) - c / r^6 + d / r^8 - shift
#pragma once

PAIR_PARAMETERS(Born) {
  FORMULA_CUTOFF;
  real a;
  IN_LENGTH(-1) inverse_rho;
  IN_LENGTH(1) sigma;
  IN_LENGTH(6) c;
  IN_LENGTH(8) d;
  real energy_shift;
  // Added to r^2, so that a core may sit on its shell; the second only to a special pair's powers of 1 / r^2.
  IN_LENGTH(2) padding, special_padding;
};

#ifdef DEVICE
DEVICE PairTerm pair_term(const PairParameters p, const Pair pair) {
  const real r_squared = pair.r_squared + p.padding,
             x = reciprocal(r_squared + (pair.weight < 1 ? p.special_padding : 0));
  const real r = root(r_squared, 0, reciprocal_root(r_squared)).value,
             repulsion = p.a * exp((p.sigma - r) * p.inverse_rho);
  // In this order a coefficient of 0 gives 0, however small r is.
  const real sixth = p.c * x * x * x, eighth = p.d * x * x * x * x;
  return pair_term_of(repulsion - sixth + eighth - p.energy_shift,
                      (repulsion * p.inverse_rho * r + 8 * eighth - 6 * sixth) * x);
}
#endif
