// What fades the terms of a Tersoff potential out.
#pragma once

SHARED_STRUCT(TersoffEnvelope) {
  // From `inner` on for `width`, with x from -pi/2 to pi/2: (1 - (1 + third) sin x - third sin 3x) / 2
  real inner, inner_remainder, width, third;
  // If steepness is set, the potential gives way to the nuclei's repulsion below core_radius.
  real core_radius, core_steepness;
};

#ifdef DEVICE
DEVICE real past_inner(const TersoffEnvelope p, const Length r) {
  return (r.value - p.inner) + (r.remainder - p.inner_remainder);
}

DEVICE Dual taper(const TersoffEnvelope p, const Length r) {
  if (r.value < p.inner) return make_dual(1, 0);
  if (past_inner(p, r) >= p.width) return make_dual(0, 0);
  const real per_length = reciprocal(p.width), turns = past_inner(p, r) * per_length - REAL(0.5), s = sinpi(turns);
  return make_dual((1 - s * (1 + 4 * p.third * (1 - s * s))) / 2,
                   -PI / 2 * per_length * cospi(turns) * (1 + 4 * p.third * (1 - 3 * s * s)));
}

// A Fermi function.
DEVICE Dual share_outside_core(const TersoffEnvelope p, const real r) {
  const real x = p.core_steepness * (r - p.core_radius), tail = exp(-fabs(x)), larger = reciprocal(1 + tail);
  return make_dual(x > 0 ? larger : tail * larger, p.core_steepness * tail * larger * larger);
}

// height exp(-decay (r - inner)), tapered. Counted from r = 0, the exponent would be too large for a float's digits.
DEVICE Dual tapered_exponential(const TersoffEnvelope p, const real height, const real decay, const Length r) {
  const real value = height * exp(-decay * past_inner(p, r));
  return product(make_dual(value, -decay * value), taper(p, r));
}
#endif
