// The repulsion of two nuclei after Ziegler, Biersack and Littmark: E = sum of strength exp(-decay r) / r
#pragma once

SHARED_STRUCT(Screening) { real strength[4], decay[4]; };

#ifdef DEVICE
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
