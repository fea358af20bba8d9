// Takes each atom through a row of tasks. The files of their operations come before this one, and the host defines
//   READS, WRITES      the arrays that they use, as ATOM_* bits
//   SUM_COUNT, MAXIMA  how many numbers they reduce, and which of those are maxima
//   TASK_RECORDS       the members that hold their parameters
//   TASK_CALLS         the calls
#include "kernels/atom.h"
#include "kernels/lanes.h"
#include "kernels/site.h"

#define RECORD(type, name) type name __attribute__((aligned(8)));

typedef struct {
  RECORD(TaskLaunch, launch)
  TASK_RECORDS
} TaskRecords;

KERNEL run_tasks(const TaskRecords records, GLOBAL Point* positions, GLOBAL Vector* velocities, GLOBAL Vector* forces,
                 GLOBAL Site* sites, GLOBAL const Point* anchors, GLOBAL const int* host_index,
                 GLOBAL const int* groups, GLOBAL const accum* masses, GLOBAL const accum* charges,
                 GLOBAL const int* ids, GLOBAL const uint* image_flags, GLOBAL Vector* torques, GLOBAL Vector* spins,
                 GLOBAL Vector* angular_momenta, GLOBAL Quad* orientations, GLOBAL Quad* dipoles,
                 GLOBAL const accum* radii, GLOBAL const Vector* semiaxes, GLOBAL accum* data0, GLOBAL accum* data1,
                 GLOBAL accum* data2, GLOBAL accum* data3, GLOBAL accum* block_sums) {
  accum sums[SUM_COUNT + 1];
#pragma unroll
  for (int k = 0; k < SUM_COUNT; ++k) sums[k] = neutral_value(MAXIMA >> k & 1);

  const int i = thread_index();
  if (i < records.launch.atoms) {
    // What no operation looks at, the compiler does not load.
    Atom atom;
    atom.host_index = host_index[i];
    atom.type = records.launch.types > 1 ? type_of(sites[i]) : 0;
    if (READS & ATOM_POSITION) atom.position = positions[i];
    if (READS & ATOM_VELOCITY) atom.velocity = velocities[i];
    if (READS & ATOM_FORCE) atom.force = forces[i];
    if (READS & ATOM_ANCHOR) atom.anchor = anchors[i];
    if (READS & ATOM_GROUPS) atom.groups = groups[atom.host_index];
    if (READS & ATOM_MASS) atom.mass = masses[records.launch.mass_is_per_atom ? atom.host_index : atom.type];
    if (READS & ATOM_CHARGE) atom.charge = charges[atom.host_index];
    if (READS & ATOM_ID) atom.id = ids[atom.host_index];
    if (READS & ATOM_IMAGE) atom.image = load_image_flags(image_flags, atom.host_index, records.launch.image_words);
    if (READS & ATOM_TORQUE) atom.torque = torques[i];
    if (READS & ATOM_SPIN) atom.spin = spins[atom.host_index];
    if (READS & ATOM_ANGULAR_MOMENTUM) atom.angular_momentum = angular_momenta[atom.host_index];
    if (READS & ATOM_ORIENTATION) atom.orientation = orientations[atom.host_index];
    if (READS & ATOM_DIPOLE) atom.dipole = dipoles[atom.host_index];
    if (READS & ATOM_RADIUS) atom.radius = radii[atom.host_index];
    if (READS & ATOM_SEMIAXES) atom.semiaxes = semiaxes[atom.host_index];

    TASK_CALLS

    if (WRITES & ATOM_POSITION) {
      positions[i] = atom.position;
      sites[i] = make_site(atom.position, atom.type);
    }
    if (WRITES & ATOM_VELOCITY) velocities[i] = atom.velocity;
    if (WRITES & ATOM_FORCE) forces[i] = atom.force;
    if (WRITES & ATOM_TORQUE) torques[i] = atom.torque;
    if (WRITES & ATOM_SPIN) spins[atom.host_index] = atom.spin;
    if (WRITES & ATOM_ANGULAR_MOMENTUM) angular_momenta[atom.host_index] = atom.angular_momentum;
    if (WRITES & ATOM_ORIENTATION) orientations[atom.host_index] = atom.orientation;
    if (WRITES & ATOM_DIPOLE) dipoles[atom.host_index] = atom.dipole;
  }

#if SUM_COUNT > 0
  LOCAL_ARRAY accum scratch[BLOCK_SIZE];
  store_block_results(sums, SUM_COUNT, MAXIMA, block_sums, scratch);
#endif
}
