// The operations of fix heat and fix ehex; see kernels/methods/heat.h.
#pragma once

#ifdef DEVICE
#include "kernels/ops/heat_records.h"
#endif

// In both of these, the Heating lies at `offset` among the scalars, or is `given` if that is negative.
SHARED_STRUCT(AddHeat) {
  MEMBER(Heating) given;
  int offset;
};
SHARED_STRUCT(AddHeatAndMove) { MEMBER(AddHeat) heat; };

#ifdef DEVICE

// Sums m v . v, then the mass.
DEVICE void sum_motion_and_mass(Atom* atom, accum* sums) {
  sums[0] = atom->mass * squared_length(atom->velocity), sums[1] = atom->mass;
}

DEVICE void sum_power_of_forces(Atom* atom, accum* sums) { sums[0] = dot_product(atom->force, atom->velocity); }

DEVICE Heating heating_of(const AddHeat p, const Atom* atom) {
  if (p.offset < 0) return p.given;
  return *SCALARS_AT(const Heating, atom->status, p.offset);
}

// Scales the velocity relative to that of the reservoir.
DEVICE void add_heat(const AddHeat p, Atom* atom) {
  const Heating h = heating_of(p, atom);
  atom->velocity = add_scaled(atom->velocity, h.scale - 1, add_scaled(atom->velocity, -1, ACCUM3_OF(h.velocity)));
}

// Makes eHEX's correction of the position, and then adds the heat.
DEVICE void add_heat_and_move(const AddHeatAndMove p, Atom* atom) {
  const Heating h = heating_of(p.heat, atom);
  const accum3 relative_velocity = add_scaled(atom->velocity, -1, ACCUM3_OF(h.velocity));
  const accum3 relative_acceleration = add_scaled(scaled(1 / atom->mass, atom->force), -1, ACCUM3_OF(h.acceleration));
  atom->position =
      moved_by(atom->position, 1,
               add_scaled(scaled(h.by_velocity, relative_velocity), h.by_acceleration, relative_acceleration));
  add_heat(p.heat, atom);
}

// Deselects the members of clusters that `centers` leaves out; see center_clusters.
DEVICE void select_whole_clusters(Atom* atom, GLOBAL accum* centers) {
  atom->selected = centers[4 * (int64)atom->host_index + 3] == 0;
}

// These operations lend the atom another position for the test of a region. The first keeps the true one, and the last
// puts it back. None between them may deselect the atom.
DEVICE void keep_position(Atom* atom) { atom->unwrapped = atom->position; }

DEVICE void stand_at_center(Atom* atom, GLOBAL accum* centers) {
  atom->position = moved_by(atom->position, 1, ACCUM3_OF(centers + 4 * (int64)atom->host_index));
}

DEVICE void stand_in_box(Atom* atom) {
  GLOBAL const BoxState* box = BOX_OF(atom->status);
  const accum3 arm = displacement(COORD3_OF(box->bounds.low), atom->position);
  const accum3 fractions = BOX_MATRIX_TIMES(box->inverse, arm);
  const Shift back = {box->has_images[0] ? -(int)floor(fractions.x) : 0,
                      box->has_images[1] ? -(int)floor(fractions.y) : 0,
                      box->has_images[2] ? -(int)floor(fractions.z) : 0};
  atom->position = shifted(atom->position, back, box->periods.lattice);
}

DEVICE void restore_position(Atom* atom) { atom->position = atom->unwrapped; }

#endif
