// The operation on scalars of fix heat and fix ehex. The equations are in heat.h.
#include "kernels/methods/heat.h"
#include "kernels/ops/scene.h"

// Turns a reservoir's sums into its Heating. After a fault, that leaves the atoms as they are.
DEVICE void find_heating(const FindHeating p, LOCAL Heating* state, const Scene scene) {
  accum sums[HEAT_SUMS];
#pragma unroll
  for (int k = 0; k < HEAT_SUMS; ++k) sums[k] = k < HEAT_FORCE || p.moves_atoms ? scene.sums[k] : 0;
  Heating heating = {1, {0, 0, 0}, 0, 0, {0, 0, 0}};
  const int fault = solve_heating(&p, sums, &heating);
  if (fault != FAULT_NONE) {
    raise_fault(scene.faults, fault, heating.scale);
    heating.scale = 1;
  }
  *state = heating;
}
