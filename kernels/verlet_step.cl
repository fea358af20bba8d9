// The Verlet stage that opens a stretch of fused steps.
#include "kernels/verlet.h"

KERNEL verlet_step(const int atoms, const VerletStep step, GLOBAL const Vector* forces, GLOBAL Point* positions,
                   GLOBAL Vector* velocities, GLOBAL const Point* anchors, GLOBAL const int* host_index,
                   GLOBAL const int* groups, GLOBAL const accum* masses, GLOBAL Site* sites, GLOBAL int* halts,
                   GLOBAL FaultLog* faults) {
  const int i = thread_index();
  const Motion motion = {positions, velocities, anchors, host_index, groups, masses};
  if (i < atoms) advance_atom(i, type_of(sites[i]), forces[i], step, motion, sites, halts, faults);
}
