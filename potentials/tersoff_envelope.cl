// What fades the terms of a Tersoff potential out. Every distance is first lengthened by `shift`.
#pragma once

SHARED_STRUCT(TersoffEnvelope) {
  real shift;
  // Within half_width of `middle`, with x from -pi/2 to pi/2: (1 - (1 + third) sin x - third sin 3x) / 2
  real middle, half_width, third;
  // If steepness is set, the potential gives way to the nuclei's repulsion below core_radius.
  real core_radius, core_steepness;
};

#ifdef DEVICE
DEVICE Sloped taper(const TersoffEnvelope p, const real r) {
  if (r <= p.middle - p.half_width) return sloped(1, 0);
  if (r >= p.middle + p.half_width) return sloped(0, 0);
  const real per_length = reciprocal(2 * p.half_width), turns = (r - p.middle) * per_length, s = sinpi(turns);
  return sloped((1 - s * (1 + 4 * p.third * (1 - s * s))) / 2,
                -PI / 2 * per_length * cospi(turns) * (1 + 4 * p.third * (1 - 3 * s * s)));
}

// A Fermi function.
DEVICE Sloped share_outside_core(const TersoffEnvelope p, const real r) {
  const real x = p.core_steepness * (r - p.core_radius), tail = exp(-fabs(x)), larger = reciprocal(1 + tail);
  return sloped(x > 0 ? larger : tail * larger, p.core_steepness * tail * larger * larger);
}

// height exp(-decay r), tapered.
DEVICE Sloped tapered_exponential(const TersoffEnvelope p, const real height, const real decay, const real r) {
  const real value = height * exp(-decay * r);
  return product(sloped(value, -decay * value), taper(p, r));
}
#endif
