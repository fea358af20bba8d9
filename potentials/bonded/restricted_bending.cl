// The restricted bending potential, which keeps an angle or a dihedral angle x from 0 and 180 degrees:
//   E = K (cos(x) - cos(x0))^2 / sin(x)^2
// Bulacu, Goga, Zhao, Rossi, Monticelli, Periole, Tieleman, Marrink, J Chem Theory Comput, 9, 3282 (2013).
#pragma once

#ifdef DEVICE
DEVICE ValueAndGradient restricted_bending(const ValueAndGradient cosine, const accum k, const accum cosine0) {
  const accum c = cosine.value, by_sine_squared = 1 / ((1 - c) * (1 + c)), strain = (c - cosine0) * by_sine_squared;
  return function_of(cosine, k * (c - cosine0) * strain, 2 * k * strain * (1 - c * cosine0) * by_sine_squared);
}
#endif
