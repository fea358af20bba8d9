// Keeps the packed atoms current between rebuilds; see postype.h. A periodic ghost is stored as the index of its atom
// and an encoded shift.
#include "kernels/atoms/own_ghosts.h"
#include "kernels/core/records.h"
#include "kernels/domain/box.h"

// Packs the positions and types of the atoms from `first` to before `atoms`. `types` is in the host's order, and counts
// from 1.
KERNEL pack_postypes(const int first, const int atoms, GLOBAL const coord3* positions, GLOBAL const int* host_index,
                     GLOBAL const int* types, GLOBAL PosType* postypes) {
  const int i = first + thread_index();
  if (i < atoms) postypes[i] = make_postype(positions[i], types[host_index[i]] - 1);
}

// Gives each periodic ghost its atom's PosType, shifted by whole box edges.
KERNEL move_ghosts(const int atoms, const int count, GLOBAL const Status* status, GLOBAL const int2* periodic_ghosts,
                   GLOBAL PosType* postypes) {
  const int k = thread_index();
  if (k >= count) return;
  const int2 ghost = periodic_ghosts[k];
  const Shift s = decode_shift(ghost.y);
  postypes[atoms + k] = shifted_postype(postypes[ghost.x], s.a, s.b, s.c, BOX_OF(status)->periods.lattice);
}

// Gives each periodic ghost its atom's row of `width` values, with a thread for each value.
KERNEL copy_to_ghosts(const int atoms, const int count, const int width, GLOBAL const int2* periodic_ghosts,
                      GLOBAL real* values) {
  const int k = thread_index() / width, column = thread_index() % width;
  if (k < count) values[(int64)(atoms + k) * width + column] = values[(int64)periodic_ghosts[k].x * width + column];
}

// Gives each packed atom its charge times `scale`. `charges` is in the host's order.
KERNEL pack_charges(const int count, const Scale scale, GLOBAL const int* host_index, GLOBAL const accum* charges,
                    GLOBAL real* packed_charges) {
  const int i = thread_index();
  if (i < count) packed_charges[i] = scale.factor * charges[host_index[i]];
}
