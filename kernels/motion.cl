// Integration apart from the force kernel, and sums over the atoms' motion.
#include "kernels/lanes.h"
#include "kernels/verlet.h"

KERNEL verlet_step(const int atoms, const VerletStep step, GLOBAL const Vector* forces, GLOBAL Point* positions,
                   GLOBAL Vector* velocities, GLOBAL const Point* anchors, GLOBAL const int* host_index,
                   GLOBAL const int* groups, GLOBAL const accum* masses, GLOBAL Site* sites, GLOBAL int* halts) {
  const int i = thread_index();
  const Motion motion = {positions, velocities, anchors, host_index, groups, masses};
  if (i < atoms) advance_atom(i, type_of(sites[i]), forces[i], step, motion, sites, halts);
}

KERNEL check_displacement(const int atoms, const VerletStep step, GLOBAL const Point* positions,
                          GLOBAL const Point* anchors, GLOBAL int* halts) {
  const int i = thread_index();
  if (i < atoms && squared_length(displacement(anchors[i], positions[i])) > step.displacement_limit_squared) {
    halts[step.slot + 1] = 1;
  }
}

// The sum of m v v as xx, yy, zz, xy, xz, yz.
KERNEL kinetic_tensor(const int atoms, const VerletStep step, GLOBAL const Site* sites, GLOBAL const Vector* velocities,
                      GLOBAL const int* host_index, GLOBAL const int* groups, GLOBAL const accum* masses,
                      GLOBAL accum* block_sums) {
  LOCAL_ARRAY accum scratch[BLOCK_SIZE];
  const int i = thread_index();
  accum mass = 0;
  Vector v = vector(0, 0, 0);
  if (i < atoms && is_in_group(i, step.group_bits, groups, host_index)) {
    mass = mass_of(i, type_of(sites[i]), step.mass_is_per_atom, masses, host_index);
    v = velocities[i];
  }
  const accum tensor[6] = {mass * v.x * v.x, mass * v.y * v.y, mass * v.z * v.z,
                           mass * v.x * v.y, mass * v.x * v.z, mass * v.y * v.z};
  store_block_sums(tensor, 6, block_sums, scratch);
}
