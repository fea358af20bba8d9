// Which ranks an atom concerns. Set k of the marks is for block k.
#include "kernels/box.h"
#include "kernels/marks.h"

DEVICE bool is_between(const coord u, const Block block, const int axis) {
  return u >= block.low[axis] && u < block.high[axis];
}

DEVICE bool is_inside(const Point u, const Block block) {
  return is_between(u.x, block, 0) && is_between(u.y, block, 1) && is_between(u.z, block, 2);
}

// Atom and block are in the box, but for the block's shell. So one period each way is enough.
DEVICE bool has_image_between(const coord u, const Block block, const int axis, const BoxGeometry box,
                              const Lattice lattice) {
  const coord period = box.has_images[axis] ? lattice.length[axis] : 0;
  return is_between(u, block, axis) || is_between(u - period, block, axis) || is_between(u + period, block, axis);
}

// Wraps the atoms, which are in the host's order, and marks each for the peer that it has moved to. This rank's own
// block comes last, and its set is for the atoms that none of the blocks holds.
KERNEL find_leavers(const int atoms, const int peers, const BoxGeometry box, const Lattice lattice,
                    const Wrapping wrapping, GLOBAL const Block* homes, GLOBAL Point* positions,
                    GLOBAL Vector* velocities, GLOBAL const int* groups, GLOBAL uint* image_flags, GLOBAL int* bits,
                    GLOBAL int* counts) {
  const int i = thread_index();
  if (i >= atoms) return;
  Point position = positions[i];
  int peer = peers;
  if (wrap_atom(&position, i, i, box, lattice, wrapping, positions, velocities, groups, image_flags)) {
    const Point u = upright(position, box);
    if (is_inside(u, homes[peers])) return;
    for (peer = 0; peer < peers && !is_inside(u, homes[peer]);) ++peer;
  }
  mark(peer, i, atoms, bits, counts);
}

// Marks each atom for the peers that need it.
KERNEL find_halos(const int atoms, const int peers, const BoxGeometry box, const Lattice lattice,
                  GLOBAL const Block* reaches, GLOBAL const Point* positions, GLOBAL int* bits, GLOBAL int* counts) {
  const int i = thread_index();
  if (i >= atoms) return;
  const Point u = upright(positions[i], box);
  for (int peer = 0; peer < peers; ++peer) {
    const Block reach = reaches[peer];
    if (has_image_between(u.x, reach, 0, box, lattice) && has_image_between(u.y, reach, 1, box, lattice) &&
        has_image_between(u.z, reach, 2, box, lattice)) {
      mark(peer, i, atoms, bits, counts);
    }
  }
}

// `borders` starts as INTERIOR_ATOMS, for each tile of sorted atoms.
KERNEL find_borders(const int atoms, const BoxGeometry box, const Block interior, GLOBAL const Point* positions,
                    GLOBAL int* borders) {
  const int i = thread_index();
  if (i < atoms && !is_inside(upright(positions[i], box), interior))
    atomic_max(borders + i / BORDER_TILE, BORDER_ATOMS);
}
