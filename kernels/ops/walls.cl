// Flat walls across one axis. `inward` is 1 for a wall below the atoms, and -1 for one above them.
#pragma once

SHARED_STRUCT(Reflect) {
  coord place;
  int axis, inward;
};

// E = repulsion (sigma / r)^m - attraction (sigma / r)^n + stiffness (cutoff - r)^2 - shift, with (m, n) (9, 3) or (12,
// 6)
SHARED_STRUCT(Repel) {
  coord place;
  accum cutoff, sigma, repulsion, attraction, stiffness, energy_shift;
  int axis, inward, attraction_power;
  unsigned step;
};

#ifdef DEVICE
#include "kernels/core/faults.h"

DEVICE accum height_over_wall(const Atom* atom, const coord place, const int axis, const int inward) {
  return inward * component(displacement(make_coord3(place, place, place), atom->position), axis);
}

DEVICE void reflect(const Reflect p, Atom* atom) {
  const accum height = height_over_wall(atom, p.place, p.axis, p.inward);
  if (height < 0) {
    atom->position = moved_by(atom->position, -2 * height, along_axis(p.axis, p.inward));
    atom->velocity = on_axes(1 << p.axis, scaled(-1, atom->velocity), atom->velocity);
  }
}

// Sums the energy, then the force on the wall.
DEVICE void repel(const Repel p, Atom* atom, accum* sums, GLOBAL accum* faults) {
  const accum r = height_over_wall(atom, p.place, p.axis, p.inward);
  if (r >= p.cutoff) return;
  if (r <= 0) {
    raise_fault(fault_source((GLOBAL FaultLog*)faults, p.step, thread_index(), -1), FAULT_INSIDE_WALL, 0);
    return;
  }
  const accum ratio = p.sigma / r, cube = ratio * ratio * ratio, sixth = cube * cube;
  const accum attraction = p.attraction_power == 3 ? cube : sixth;
  const accum repulsion = p.repulsion * attraction * sixth, overlap = p.cutoff - r;
  const accum push = ((p.attraction_power + 6) * repulsion - p.attraction_power * p.attraction * attraction) / r +
                     2 * p.stiffness * overlap;
  atom->force = add_scaled(atom->force, push, along_axis(p.axis, p.inward));
  sums[0] = repulsion - p.attraction * attraction + p.stiffness * overlap * overlap - p.energy_shift;
  sums[1] = -p.inward * push;
}

#endif
