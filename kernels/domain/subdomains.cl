// Finds which ranks own or need an atom. Set k of the marks is for SubBox k.
#include "kernels/core/marks.h"
#include "kernels/domain/box.h"

DEVICE bool is_between(const coord u, const SubBox sub_box, const int axis) {
  return u >= sub_box.low[axis] && u < sub_box.high[axis];
}

DEVICE bool is_inside(const coord3 u, const SubBox sub_box) {
  return is_between(u.x, sub_box, 0) && is_between(u.y, sub_box, 1) && is_between(u.z, sub_box, 2);
}

// Returns whether `u` or one of its periodic images lies within a SubBox along one axis. Both are in the box, but for
// the SubBox's shell, so one period each way is enough.
DEVICE bool has_image_between(const coord u, const SubBox sub_box, const int axis, const BoxGeometry box,
                              const Lattice lattice) {
  const coord period = box.has_ghosts[axis] ? lattice.length[axis] : 0;
  return is_between(u, sub_box, axis) || is_between(u - period, sub_box, axis) || is_between(u + period, sub_box, axis);
}

// Wraps the atoms, which are in the host's order, and marks each for the neighbor rank that it has moved to. This
// rank's own subdomain comes last in `homes`, and its set is for the atoms that none of the subdomains holds.
KERNEL find_leavers(const int atoms, const int neighbor_ranks, const BoxGeometry box, const Lattice lattice,
                    const Wrapping wrapping, GLOBAL const SubBox* homes, GLOBAL coord3* positions,
                    GLOBAL accum3* velocities, GLOBAL const int* groups, GLOBAL uint* image_flags, GLOBAL int* bits,
                    GLOBAL int* counts) {
  const int i = thread_index();
  if (i >= atoms) return;
  coord3 position = positions[i];
  int neighbor_rank = neighbor_ranks;
  if (wrap_atom(&position, i, i, box, lattice, wrapping, positions, velocities, groups, image_flags)) {
    const coord3 u = upright(position, box);
    if (is_inside(u, homes[neighbor_ranks])) return;
    for (neighbor_rank = 0; neighbor_rank < neighbor_ranks && !is_inside(u, homes[neighbor_rank]);) ++neighbor_rank;
  }
  mark(neighbor_rank, i, atoms, bits, counts);
}

// Marks each atom for the neighbor ranks that need it as a remote ghost.
KERNEL find_halos(const int atoms, const int neighbor_ranks, const BoxGeometry box, const Lattice lattice,
                  GLOBAL const SubBox* reaches, GLOBAL const coord3* positions, GLOBAL int* bits, GLOBAL int* counts) {
  const int i = thread_index();
  if (i >= atoms) return;
  const coord3 u = upright(positions[i], box);
  for (int neighbor_rank = 0; neighbor_rank < neighbor_ranks; ++neighbor_rank) {
    const SubBox reach = reaches[neighbor_rank];
    if (has_image_between(u.x, reach, 0, box, lattice) && has_image_between(u.y, reach, 1, box, lattice) &&
        has_image_between(u.z, reach, 2, box, lattice)) {
      mark(neighbor_rank, i, atoms, bits, counts);
    }
  }
}

// Sets `borders` to BORDER_ATOMS for each tile of sorted atoms that has one outside `interior`. All tiles must start as
// INTERIOR_ATOMS.
KERNEL find_borders(const int atoms, const BoxGeometry box, const SubBox interior, GLOBAL const coord3* positions,
                    GLOBAL int* borders) {
  const int i = thread_index();
  if (i < atoms && !is_inside(upright(positions[i], box), interior))
    atomic_max(borders + i / BORDER_TILE, BORDER_ATOMS);
}
