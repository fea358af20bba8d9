// The centrosymmetry parameter, which is the sum of the N / 2 smallest |R_j + R_k|^2 over the pairs among an atom's N
// nearest neighbors. The parameter's factor turns it into the host's units.
// Kelchner, Plimpton, Hamilton, Phys Rev B, 58, 11085 (1998).
#include "kernels/output/structure/nearest.h"

typedef Scale Parameters;
typedef int Scratch;

DEVICE accum centrosymmetry(const real3* separations) {
  real smallest[NEAREST / 2];
#pragma unroll
  for (int n = 0; n < NEAREST / 2; ++n) smallest[n] = INFINITY;
#pragma unroll 1
  for (int j = 1; j < NEAREST; ++j) {
    for (int k = 0; k < j; ++k) {
      real value = squared_distance(real3_plus(separations[j], 1, separations[k]));
#pragma unroll
      for (int n = 0; n < NEAREST / 2; ++n) {
        const real larger = fmax(smallest[n], value);
        smallest[n] = fmin(smallest[n], value), value = larger;
      }
    }
  }
  accum sum = 0;
#pragma unroll
  for (int n = 0; n < NEAREST / 2; ++n) sum += smallest[n];
  return sum;
}

DEVICE void analyse(const Scale p, const Walk* walk, const Center center, const AnalysisArrays arrays,
                    LOCAL Scratch* scratch) {
  real3 separations[NEAREST];
  if (!center.exists) return;
  arrays.results[center.host_index] =
      find_nearest(walk, center, separations) ? p.factor * centrosymmetry(separations) : 0;
}
