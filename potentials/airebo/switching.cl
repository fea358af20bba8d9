// The two functions with which Stuart, Tutein and Harrison, J Chem Phys, 112, 6472-6486 (2000), go from 1 to 0:
//   S'(t) = (1 + cos(pi t)) / 2,  S(t) = 1 - t^2 (3 - 2 t),  with t = (x - start) / width, held between 0 and 1
#pragma once

SHARED_STRUCT(SwitchRange) { real start, inverse_width; };

#ifdef DEVICE
// Returns S' and its slope with respect to x. The half angles keep their digits at both ends.
DEVICE Dual cosine_switch(const SwitchRange range, const real x) {
  const real t = (x - range.start) * range.inverse_width;
  if (t <= 0 || t >= 1) return make_dual(t <= 0 ? 1 : 0, 0);
  const real cosine = sinpi((1 - t) / 2), sine = sinpi(t / 2);
  return make_dual(cosine * cosine, -PI * range.inverse_width * cosine * sine);
}

// Returns 1 - S and its slope with respect to x.
DEVICE Dual cubic_rise(const SwitchRange range, const real x) {
  const real t = fmin(fmax((x - range.start) * range.inverse_width, REAL(0.0)), REAL(1.0));
  return make_dual(t * t * (3 - 2 * t), (t - t * t) * (6 * range.inverse_width));
}

// Returns S and its slope with respect to x.
DEVICE Dual cubic_switch(const SwitchRange range, const real x) {
  const Dual rise = cubic_rise(range, x);
  return make_dual(1 - rise.value, -rise.slope);
}
#endif
