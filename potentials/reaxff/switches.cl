// The smooth steps that several terms share. Their exponents reach hundreds, which would overflow a float.
#pragma once

#include "kernels/core/precision.h"

// Returns 1 / (1 + factor exp(x)), and its slope by x.
DEVICE Dual falloff(const real factor, const real x) {
  const real growth = factor * exp(fmin(x, REAL(60.0))), value = 1 / (1 + growth);
  return make_dual(value, -growth * value * value);
}

// Returns (2 + exp(a x)) / (1 + exp(a x) + exp(b x)), and its slope by x.
DEVICE Dual double_step(const real a, const real b, const real x) {
  const real largest = fmax(fmax(a * x, b * x), REAL(0.0));
  const real one = exp(-largest), first = exp(a * x - largest), second = exp(b * x - largest);
  const real inverse = 1 / (one + first + second), above = 2 * one + first;
  return make_dual(above * inverse, (a * first * (second - one) - b * second * above) * inverse * inverse);
}

// Returns exp(-rate x^2), and the slope of its logarithm by x.
DEVICE Dual bell(const real rate, const real x) { return make_dual(exp(-rate * x * x), -2 * rate * x); }
