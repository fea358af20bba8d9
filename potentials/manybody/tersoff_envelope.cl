// The cutoff function f_C of a Tersoff potential, and the Fermi function f_F with which it gives way to a ZBL core:
//   f_C = (1 - (1 + third) sin(x) - third sin(3 x)) / 2, with x = pi (r - R) / (2 D), between R - D and R + D
//   f_F = 1 / (1 + exp(-A_F (r - r_C)))
// f_C is 1 below that range, and 0 above it. `third` is 1/8 for tersoff/mod, and otherwise 0.
#pragma once

SHARED_STRUCT(TersoffEnvelope) {
  // `inner` is R - D, less the style's shift, and inner_remainder is what rounding took from it. `width` is 2 D.
  real inner, inner_remainder, width, third;
  // These count only with a ZBL core.
  real r_C, A_F;
};

#ifdef DEVICE
// Returns r - inner, with the digits that rounding took from both.
DEVICE real past_inner(const TersoffEnvelope p, const Length r) {
  return (r.value - p.inner) + (r.remainder - p.inner_remainder);
}

// Returns f_C and its slope with respect to r.
DEVICE Dual cutoff_function(const TersoffEnvelope p, const Length r) {
  if (r.value < p.inner) return make_dual(1, 0);
  if (past_inner(p, r) >= p.width) return make_dual(0, 0);
  const real per_length = reciprocal(p.width), turns = past_inner(p, r) * per_length - REAL(0.5), s = sinpi(turns);
  return make_dual((1 - s * (1 + 4 * p.third * (1 - s * s))) / 2,
                   -PI / 2 * per_length * cospi(turns) * (1 + 4 * p.third * (1 - 3 * s * s)));
}

// Returns f_F and its slope with respect to r.
DEVICE Dual fermi_function(const TersoffEnvelope p, const real r) {
  const real x = p.A_F * (r - p.r_C), tail = exp(-fabs(x)), larger = reciprocal(1 + tail);
  return make_dual(x > 0 ? larger : tail * larger, p.A_F * tail * larger * larger);
}

// Returns (height exp(-lambda (r - inner)) + offset) f_C and its slope. Counted from r = 0, the exponent would be too
// large for a float's digits.
DEVICE Dual tapered_exponential(const TersoffEnvelope p, const real height, const real lambda, const real offset,
                                const Length r) {
  const real value = height * exp(-lambda * past_inner(p, r));
  return product(make_dual(value + offset, -lambda * value), cutoff_function(p, r));
}
#endif
