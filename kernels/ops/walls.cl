// Flat walls across one axis. `inward` is 1 for a wall below the atoms, and -1 for one above them.
#pragma once

SHARED_STRUCT(Reflect) {
  coord place;
  int axis, inward;
};

// The energy at a distance r < cutoff from the wall is
//   E = repulsion (sigma / r)^(n + 6) - attraction (sigma / r)^n + stiffness (cutoff - r)^2 - energy_shift
// where n is `attraction_power`, 3 or 6.
SHARED_STRUCT(Repel) {
  coord place;
  accum cutoff, sigma, repulsion, attraction, stiffness, energy_shift;
  int axis, inward, attraction_power;
};

#ifdef DEVICE
#include "kernels/core/faults.h"

// Returns the atom's distance from the wall, which is negative behind it.
DEVICE accum height_over_wall(const Atom* atom, const coord place, const int axis, const int inward) {
  return inward * component(displacement(make_coord3(place, place, place), atom->position), axis);
}

// Mirrors an atom that is behind the wall, and reverses its velocity across the wall.
DEVICE void reflect(const Reflect p, Atom* atom) {
  const accum height = height_over_wall(atom, p.place, p.axis, p.inward);
  if (height < 0) {
    atom->position = moved_by(atom->position, -2 * height, along_axis(p.axis, p.inward));
    atom->velocity = on_axes(1 << p.axis, scaled(-1, atom->velocity), atom->velocity);
  }
}

// Adds the wall's force, and sums the energy, then the force on the wall. An atom on or behind the wall is a fault.
DEVICE void repel(const Repel p, Atom* atom, accum* sums) {
  const accum r = height_over_wall(atom, p.place, p.axis, p.inward);
  if (r >= p.cutoff) return;
  if (r <= 0) {
    raise_fault(fault_source(atom->status, atom->slot, thread_index(), -1), FAULT_INSIDE_WALL, 0);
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
