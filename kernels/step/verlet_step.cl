// Velocity Verlet by itself, for the initial_integrate that starts a stretch of fused steps.
#include "kernels/step/verlet.h"

// Carries out `step` with the stored forces, in a thread for each owned atom.
KERNEL verlet_step(const int atoms, const VerletStep step, GLOBAL const accum3* forces, GLOBAL coord3* positions,
                   GLOBAL accum3* velocities, GLOBAL const coord3* xhold, GLOBAL const int* host_index,
                   GLOBAL const int* groups, GLOBAL const accum* masses, GLOBAL PosType* postypes,
                   GLOBAL int* rebuild_flags, GLOBAL FaultLog* faults) {
  const int i = thread_index();
  const Motion motion = {positions, velocities, xhold, host_index, groups, masses};
  if (i < atoms) advance_atom(i, type_of(postypes[i]), forces[i], step, motion, postypes, rebuild_flags, faults);
}
