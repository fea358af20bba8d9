// The screened repulsion of two nuclei, which pair_style zbl and tersoff/zbl share:
//   E_ZBL = Z_i Z_j e^2 / (4 pi epsilon0 r) phi(r / a), with phi(x) = sum of c_k exp(-d_k x) over four terms
// strength[k] is c_k Z_i Z_j e^2 / (4 pi epsilon0), in energy distance, and decay[k] is d_k / a, in 1/distance.
// Ziegler, Biersack and Littmark, The Stopping and Range of Ions in Matter, Volume 1, Pergamon, 1985.
#pragma once

SHARED_STRUCT(Screening) { real strength[4], decay[4]; };

#ifdef DEVICE
// Returns E_ZBL and its slope with respect to r.
DEVICE Dual screened_repulsion(const Screening p, const real r) {
  real sum = 0, slope = 0;
#pragma unroll
  for (int k = 0; k < 4; ++k) {
    const real term = p.strength[k] * exp(-p.decay[k] * r);
    sum += term;
    slope -= p.decay[k] * term;
  }
  const real inverse_r = reciprocal(r);
  return make_dual(sum * inverse_r, (slope - sum * inverse_r) * inverse_r);
}
#endif
