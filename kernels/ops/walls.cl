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

// These two are the walls of repel_morse and repel_steele, in lib/ops/walls.h.
SHARED_STRUCT(RepelMorse) {
  coord place;
  accum cutoff, depth, alpha, minimum, energy_shift;
  int axis, inward;
};
SHARED_STRUCT(RepelSteele) {
  coord place;
  accum cutoff, sigma, strength, bulk_weight, bulk_offset, energy_shift;
  int axis, inward;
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

// Returns whether an atom at the height r feels a wall. One on or behind the wall is a fault.
DEVICE bool is_in_reach(const Atom* atom, const accum r, const accum cutoff) {
  if (r <= 0 && r < cutoff)
    raise_fault(fault_source(atom->status, atom->slot, thread_index(), -1), FAULT_INSIDE_WALL, 0);
  return r > 0 && r < cutoff;
}

// Pushes the atom away from a wall, and sums the energy, then the force on the wall.
DEVICE void push_off(accum* sums, Atom* atom, const int axis, const int inward, const accum push, const accum energy) {
  atom->force = add_scaled(atom->force, push, along_axis(axis, inward));
  sums[0] = energy, sums[1] = -inward * push;
}

DEVICE void repel(const Repel p, Atom* atom, accum* sums) {
  const accum r = height_over_wall(atom, p.place, p.axis, p.inward);
  if (!is_in_reach(atom, r, p.cutoff)) return;
  const accum ratio = p.sigma / r, cube = ratio * ratio * ratio, sixth = cube * cube;
  const accum attraction = p.attraction_power == 3 ? cube : sixth;
  const accum repulsion = p.repulsion * attraction * sixth, overlap = p.cutoff - r;
  const accum push = ((p.attraction_power + 6) * repulsion - p.attraction_power * p.attraction * attraction) / r +
                     2 * p.stiffness * overlap;
  push_off(sums, atom, p.axis, p.inward, push,
           repulsion - p.attraction * attraction + p.stiffness * overlap * overlap - p.energy_shift);
}

DEVICE void repel_morse(const RepelMorse p, Atom* atom, accum* sums) {
  const accum r = height_over_wall(atom, p.place, p.axis, p.inward);
  if (!is_in_reach(atom, r, p.cutoff)) return;
  const accum decay = exp(p.alpha * (p.minimum - r));
  push_off(sums, atom, p.axis, p.inward, 2 * p.depth * p.alpha * decay * (decay - 1),
           p.depth * decay * (decay - 2) - p.energy_shift);
}

// As in LAMMPS, an atom behind this wall feels nothing, and one exactly at the cutoff feels the force.
DEVICE void repel_steele(const RepelSteele p, Atom* atom, accum* sums) {
  const accum r = height_over_wall(atom, p.place, p.axis, p.inward);
  if (r <= 0 || r > p.cutoff) return;
  const accum square = p.sigma * p.sigma / (r * r), fourth = square * square, tenth = fourth * fourth * square;
  const accum depth = r + p.bulk_offset, ratio = p.sigma / depth, bulk = p.bulk_weight * ratio * ratio * ratio;
  push_off(sums, atom, p.axis, p.inward, p.strength * (4 * (tenth - fourth) / r - 3 * bulk / depth),
           p.strength * (2 * tenth / 5 - fourth - bulk) - p.energy_shift);
}

#endif
