// Takes each atom through a sequence of tasks. The files of their operations come before this one, and the host defines
//   READS, WRITES      the arrays that they use, as ATOM_* bits
//   SUM_COUNT, MAXIMA  how many numbers they reduce, and which of those are maxima
//   TASK_PARAMS        the members that hold their parameters
//   TABLE_PARAMS       the same, if they are too many for a kernel's arguments, and so are the last data
//   TASK_CALLS         the calls
#include "kernels/atoms/own_ghosts.h"
#include "kernels/core/lanes.h"
#include "kernels/ops/atom.h"
#include "kernels/ops/turn_end.h"

typedef struct {
  PARAMS_MEMBER(TaskLaunch, launch)
  TASK_PARAMS
} TaskParams;

#ifdef TABLE_PARAMS
typedef struct {
  TABLE_PARAMS
} TableParams;
#define PARAMS_TABLE ((GLOBAL const TableParams*)data6)
#endif

// Loads one atom in each thread, applies the operations to it, and stores what they wrote. `block_sums` gets each
// block's reductions. Arrays indexed by `i` are in the device's order, and those indexed by `host_index` in the host's.
KERNEL run_tasks(const TaskParams params, GLOBAL coord3* positions, GLOBAL accum3* velocities, GLOBAL accum3* forces,
                 GLOBAL PosType* postypes, GLOBAL const coord3* xhold, GLOBAL const int* host_index, GLOBAL int* groups,
                 GLOBAL const accum* masses, GLOBAL const accum* charges, GLOBAL const int* ids,
                 GLOBAL const uint* image_flags, GLOBAL accum3* torques, GLOBAL accum3* omega,
                 GLOBAL accum3* angular_momenta, GLOBAL accum4* orientations, GLOBAL accum4* dipoles,
                 GLOBAL const accum* radii, GLOBAL const accum3* semiaxes, GLOBAL accum* data0, GLOBAL accum* data1,
                 GLOBAL accum* data2, GLOBAL accum* data3, GLOBAL accum* data4, GLOBAL accum* data5,
                 GLOBAL accum* data6, GLOBAL accum* block_sums, GLOBAL const OwnGhosts* own_ghosts,
                 GLOBAL Status* status) {
  accum sums[SUM_COUNT + 1];
#pragma unroll
  for (int k = 0; k < SUM_COUNT; ++k) sums[k] = neutral_value(MAXIMA >> k & 1);

  const int i = thread_index();
  const TurnEnd end = params.launch.end;
  const int slot = params.launch.slot;
  pass_turn(end, status, slot);
  if (i < params.launch.atoms && !is_halted(status, slot)) {
    // What no operation looks at, the compiler does not load.
    Atom atom;
    const OwnGhosts ghosts = own_ghosts_of(i, own_ghosts);
    atom.status = status, atom.slot = slot;
    atom.host_index = host_index[i];
    atom.type = params.launch.types > 1 ? type_of(postypes[i]) : 0;
    const bool is_judged = end.checks || end.watches;
    if ((READS & ATOM_POSITION) || is_judged) atom.position = positions[i];
    coord3 held = make_coord3(0, 0, 0);
    if (is_judged) held = xhold[i];
    if (READS & ATOM_VELOCITY) atom.velocity = velocities[i];
    if (READS & ATOM_FORCE) atom.force = forces[i];
    if (READS & ATOM_GROUPS) atom.groups = groups[atom.host_index];
    if (READS & ATOM_MASS) atom.mass = masses[params.launch.mass_is_per_atom ? atom.host_index : atom.type];
    if (READS & ATOM_CHARGE) atom.charge = charges[atom.host_index];
    if (READS & ATOM_ID) atom.id = ids[atom.host_index];
    if (READS & ATOM_IMAGE) atom.image = load_image_flags(image_flags, atom.host_index, params.launch.image_words);
    if (READS & ATOM_TORQUE) atom.torque = torques[i];
    if (READS & ATOM_OMEGA) atom.omega = omega[atom.host_index];
    if (READS & ATOM_ANGULAR_MOMENTUM) atom.angular_momentum = angular_momenta[atom.host_index];
    if (READS & ATOM_ORIENTATION) atom.orientation = orientations[atom.host_index];
    if (READS & ATOM_DIPOLE) atom.dipole = dipoles[atom.host_index];
    if (READS & ATOM_RADIUS) atom.radius = radii[atom.host_index];
    if (READS & ATOM_SEMIAXES) atom.semiaxes = semiaxes[atom.host_index];

    TASK_CALLS

    if (WRITES & ATOM_POSITION) {
      positions[i] = atom.position;
      const PosType postype = postypes[i] = make_postype(atom.position, atom.type);
      move_own_ghosts(ghosts, postype, status, postypes);
    }
    if (WRITES & ATOM_VELOCITY) velocities[i] = atom.velocity;
    if (WRITES & ATOM_FORCE) forces[i] = atom.force;
    if (WRITES & ATOM_GROUPS) groups[atom.host_index] = atom.groups;
    if (WRITES & ATOM_TORQUE) torques[i] = atom.torque;
    if (WRITES & ATOM_OMEGA) omega[atom.host_index] = atom.omega;
    if (WRITES & ATOM_ANGULAR_MOMENTUM) angular_momenta[atom.host_index] = atom.angular_momentum;
    if (WRITES & ATOM_ORIENTATION) orientations[atom.host_index] = atom.orientation;
    if (WRITES & ATOM_DIPOLE) dipoles[atom.host_index] = atom.dipole;
    if (end.checks) check_position(end, atom.position, held, status, slot);
    if (end.watches) watch_position(end, i, atom.position, held, status, slot);
  }

#if SUM_COUNT > 0
  LOCAL_ARRAY accum scratch[BLOCK_SIZE];
  store_block_results(sums, SUM_COUNT, MAXIMA, block_sums, scratch);
#endif
}
