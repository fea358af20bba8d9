// pair_style ufm, the Uhlenbeck-Ford model:
//   E = -epsilon ln(1 - exp(-(r / sigma)^2)) - energy_shift
// epsilon is an energy, and sigma is a distance. As in LAMMPS, `force_scale` leaves the energy alone.
// Paula Leite, Santos-Florez, and de Koning, Phys Rev E, 96, 32115 (2017).
#pragma once

PAIR_PARAMETERS(UhlenbeckFord) {
  FORMULA_CUTOFF;
  real epsilon;
  IN_LENGTH(-2) inverse_sigma_squared;
  real force_scale, energy_shift;
};

#ifdef DEVICE
DEVICE PairTerm pair_term(const PairParameters p, const Pair pair) {
  const real x = pair.r_squared * p.inverse_sigma_squared, odds = 1 / expm1(x);
  return pair_term_of(p.epsilon * log1p(odds) - p.energy_shift,
                      2 * p.force_scale * p.epsilon * p.inverse_sigma_squared * odds);
}
#endif
