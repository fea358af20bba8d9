// The surface of a region as a wall, as in fix wall/region. These operations follow a test of the same region.
#pragma once

#include "kernels/ops/walls/potentials.h"

// The region's table starts `offset` bytes into the operation's array.
SHARED_STRUCT(RepelFromRegion) {
  MEMBER(WallCoefficients) potential;
  int offset;
};
SHARED_STRUCT(RepelColloidFromRegion) {
  MEMBER(WallCoefficients) potential;
  int offset;
};

#ifdef DEVICE
#include "kernels/ops/regions/contacts.h"

DEVICE WallTerm region_wall_term(const WallCoefficients p, const bool is_colloid, const accum radius, const accum r) {
  // Here LAMMPS has the opposite signs of fix wall/colloid in the force and in the attraction's energy.
  if (is_colloid) {
    return wall_term(colloid_wall_repulsion(p, radius, r) + colloid_wall_attraction(p, radius, r) - p.energy_shift,
                     -colloid_wall_push(p, radius, r));
  }
  if (p.style == WALL_MORSE) return morse_wall(p, r);
  return p.style == WALL_LJ1043 ? steele_wall(p, r) : power_law_wall(p, r);
}

// Adds the force of every contact, and sums the energy, then the three components of the force on the wall.
DEVICE void push_off_region(accum* sums, Atom* atom, const NodePointer nodes, const WallCoefficients potential,
                            const bool is_colloid, const accum radius) {
  bool is_outside = !(atom->inside & 1);
  for (int node = 0; node < nodes->end && !is_outside; ++node) {
    const NodePointer shape = nodes + node;
    if (shape->style >= REGION_UNION) continue;
    const coord3 in_frame = in_frame_of(shape, atom->position);
    const bool from_inside = shape->wall_side != WALL_FACES_OUT && shape_encloses(shape, in_frame);
    if (!from_inside && shape->wall_side == WALL_FACES_IN) continue;
    const int faces = most_contacts(shape, from_inside);
#pragma unroll 1
    for (int face = 0; face < faces; ++face) {
      const Contact contact = find_contact(shape, from_inside, face, in_frame, potential.cutoff);
      if (contact.distance < 0) continue;
      const coord3 offset = offset_in_box(shape, contact.offset, in_frame, atom->position);
      if (is_hidden_by_others(nodes, node, coord_difference(atom->position, offset))) continue;
      is_outside = contact.distance <= radius;
      if (is_outside) break;
      const WallTerm term = region_wall_term(potential, is_colloid, radius, contact.distance);
      const accum3 arm = vector_of(offset), force = scaled(term.push / contact.distance, arm);
      atom->force = add_scaled(atom->force, 1, force);
      add_moment(atom->tally, arm, force);
      sums[0] += term.energy, sums[1] -= force.x, sums[2] -= force.y, sums[3] -= force.z;
    }
  }
  if (is_outside) raise_wall_fault(atom, FAULT_OUTSIDE_REGION, 0);
}

DEVICE void repel_from_region(const RepelFromRegion p, Atom* atom, accum* sums, GLOBAL accum* tables) {
  push_off_region(sums, atom, region_table(tables, p.offset), p.potential, /*is_colloid=*/false, 0);
}

DEVICE void repel_colloid_from_region(const RepelColloidFromRegion p, Atom* atom, accum* sums, GLOBAL accum* tables) {
  push_off_region(sums, atom, region_table(tables, p.offset), p.potential, /*is_colloid=*/true, atom->radius);
}

#endif
