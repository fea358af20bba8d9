// The Born-Mayer-Huggins potential of pair_style born, born/coul/long, born/coul/wolf and their /cs forms:
//   E = A exp((sigma - r) / rho) - C / r^6 + D / r^8 - energy_shift
// A is an energy, rho and sigma are distances, C is in energy distance^6 and D in energy distance^8.
// Fumi and Tosi, J Phys Chem Solids, 25, 31 and 45 (1964).
#pragma once

PAIR_PARAMETERS(Born) {
  FORMULA_CUTOFF;
  real A;
  IN_LENGTH(-1) inverse_rho;
  IN_LENGTH(1) sigma;
  IN_LENGTH(6) C;
  IN_LENGTH(8) D;
  real energy_shift;
  // These are added to r^2, so that a core may sit on its shell. The second enters only a special pair's powers of
  // 1 / r^2.
  IN_LENGTH(2) padding, special_padding;
};

#ifdef DEVICE
DEVICE PairTerm pair_term(const PairParameters p, const Pair pair) {
  const real r_squared = pair.r_squared + p.padding,
             x = reciprocal(r_squared + (pair.weight < 1 ? p.special_padding : 0));
  const real r = root(r_squared, 0, reciprocal_root(r_squared)).value,
             repulsion = p.A * exp((p.sigma - r) * p.inverse_rho);
  // In this order a coefficient of 0 gives 0, however small r is.
  const real sixth = p.C * x * x * x, eighth = p.D * x * x * x * x;
  return pair_term_of(repulsion - sixth + eighth - p.energy_shift,
                      (repulsion * p.inverse_rho * r + 8 * eighth - 6 * sixth) * x);
}
#endif
