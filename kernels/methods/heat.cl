// The operation on scalars of fix heat and fix ehex. The equations are in heat.h.
#include "kernels/methods/heat.h"
#include "kernels/ops/scene.h"

// Turns a reservoir's sums into its Heating. After a fault, that leaves the atoms as they are.
DEVICE Heating heating_for(const FindHeating p, const accum* sums, const FaultSource faults) {
  Heating heating = {1, {0, 0, 0}, 0, 0, {0, 0, 0}};
  const int fault = solve_heating(&p, sums, &heating);
  if (fault != FAULT_NONE) {
    raise_fault(faults, fault, heating.scale);
    heating.scale = 1;
  }
  return heating;
}

DEVICE void find_heating(const FindHeating p, LOCAL Heating* state, const Scene scene) {
  accum sums[HEAT_SUMS];
#pragma unroll
  for (int k = 0; k < HEAT_SUMS; ++k) sums[k] = k < HEAT_FORCE || p.moves_atoms ? scene.sums[k] : 0;
  *state = heating_for(p, sums, scene.faults);
}

// Does the same with sums from before an earlier addition. They are those of the earlier reservoir, of this one, and of
// the atoms in both, whose velocities have since become v + (s - 1) (v - V).
DEVICE void find_later_heating(const FindLaterHeating p, LOCAL Heating* state, const Scene scene) {
  accum earlier_sums[HEAT_SUMS], sums[HEAT_SUMS];
#pragma unroll
  for (int k = 0; k < HEAT_SUMS; ++k) {
    earlier_sums[k] = k < HEAT_FORCE ? scene.sums[k] : 0;
    sums[k] = k < HEAT_FORCE ? scene.sums[HEAT_FORCE + k] : 0;
  }
  LOCAL const accum* both = scene.sums + 2 * HEAT_FORCE;
  if (both[HEAT_MASS] > 0) {
    const FindHeating settings = p.earlier;
    Heating earlier = {1, {0, 0, 0}, 0, 0, {0, 0, 0}};
    const accum s = solve_heating(&settings, earlier_sums, &earlier) == FAULT_NONE ? earlier.scale : 1;
    sums[HEAT_MOTION] += (s - 1) * (s + 1) * both[HEAT_MOTION];
#pragma unroll
    for (int axis = 0; axis < 3; ++axis) {
      const accum momentum = both[HEAT_MOMENTUM + axis], drift = earlier.velocity[axis];
      sums[HEAT_MOMENTUM + axis] += (s - 1) * (momentum - both[HEAT_MASS] * drift);
      sums[HEAT_MOTION] += (s - 1) * drift * ((s - 1) * both[HEAT_MASS] * drift - 2 * s * momentum);
    }
  }
  *state = heating_for(p.own, sums, scene.faults);
}
