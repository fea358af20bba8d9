// erfc(g r) / r, which the real-space Ewald sum and the damped shifted force share. Special pairs lose their share of
// the whole 1 / r.
#pragma once

#ifdef DEVICE
// The slope's factor is 2 / sqrt(pi), of which some styles keep only a few digits.
DEVICE PairTerm damped_coulomb(const real g, const real slope_factor, const Pair pair, const real weight) {
  const real inverse_r = reciprocal_root(pair.r_squared), r = pair.r_squared * inverse_r;
  // Abramowitz and Stegun's 7.1.26. It is good to 1.5e-7 only, but it is what the CPU styles use.
  const real t = quick_reciprocal(1 + REAL(0.3275911) * g * r), gaussian = quick_exp(-g * g, pair.r_squared);
  const real series =
      t * (REAL(0.254829592) +
           t * (REAL(-0.284496736) + t * (REAL(1.421413741) + t * (REAL(-1.453152027) + t * REAL(1.061405429)))));
  const real energy = (series * gaussian - (1 - weight)) * inverse_r;
  return pair_term_of(energy, (energy + slope_factor * g * gaussian) * (inverse_r * inverse_r));
}
#endif
