// CHARMM's switch, a cubic in r^2 that falls from 1 at the inner cutoff r_in to 0 at the outer cutoff r_out:
//   S = (1 - t)^2 (1 + 2 t), with t = (r^2 - r_in^2) / (r_out^2 - r_in^2)
#pragma once

// Holds r_in^2 and 1 / (r_out^2 - r_in^2).
SHARED_STRUCT(CharmmSwitch) { real inner_squared, inverse_span; };

#ifdef DEVICE
// Returns S and its slope with respect to r^2.
DEVICE Dual charmm_switch(const CharmmSwitch p, const real r_squared) {
  const real t = fmax((r_squared - p.inner_squared) * p.inverse_span, REAL(0.0)), rest = 1 - t;
  return make_dual(rest * rest * (1 + 2 * t), -6 * p.inverse_span * t * rest);
}
#endif
