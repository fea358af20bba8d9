// The Buckingham potential of pair_style buck, buck/coul/cut and buck/coul/long:
//   E = A exp(-r / rho) - C / r^6 - energy_shift
// A is an energy, rho is a distance, and C is in energy distance^6.
#pragma once

PAIR_PARAMETERS(Buckingham) {
  FORMULA_CUTOFF;
  real A;
  IN_LENGTH(-1) inverse_rho;
  IN_LENGTH(6) C;
  real energy_shift;
};

#ifdef DEVICE
DEVICE PairTerm pair_term(const PairParameters p, const Pair pair) {
  const real inverse_r_squared = reciprocal(pair.r_squared);
  const real decay = p.inverse_rho * root(pair.r_squared, 0, reciprocal_root(pair.r_squared)).value;
  const real repulsion = p.A * exp(-decay),
             attraction = p.C * inverse_r_squared * inverse_r_squared * inverse_r_squared;
  return pair_term_of(repulsion - attraction - p.energy_shift,
                      (repulsion * decay - 6 * attraction) * inverse_r_squared);
}
#endif
