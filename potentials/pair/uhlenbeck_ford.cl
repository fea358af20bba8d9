// E = -epsilon log(1 - exp(-(r / sigma)^2)) - shift. As in LAMMPS, `force_scale` leaves the energy alone.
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
