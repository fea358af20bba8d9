// E = a exp(-r / rho) - c / r^6 - shift
#pragma once

PAIR_PARAMETERS(Buckingham) {
  FORMULA_CUTOFF;
  real a;
  IN_LENGTH(-1) inverse_rho;
  IN_LENGTH(6) c;
  real energy_shift;
};

#ifdef DEVICE
DEVICE PairTerm pair_term(const PairParameters p, const Pair pair) {
  const real inverse_r_squared = reciprocal(pair.r_squared);
  const real decay = p.inverse_rho * root(pair.r_squared, 0, reciprocal_root(pair.r_squared)).value;
  const real repulsion = p.a * exp(-decay),
             attraction = p.c * inverse_r_squared * inverse_r_squared * inverse_r_squared;
  return pair_term_of(repulsion - attraction - p.energy_shift,
                      (repulsion * decay - 6 * attraction) * inverse_r_squared);
}
#endif
