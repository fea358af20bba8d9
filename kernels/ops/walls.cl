// Flat walls across one axis. `inward` is 1 for a wall below the atoms, and -1 for one above them.
#pragma once

#include "kernels/ops/walls/potentials.h"

SHARED_STRUCT(Reflect) {
  coord place;
  int axis, inward;
};

SHARED_STRUCT(SoftWall) {
  coord place;
  MEMBER(WallCoefficients) potential;
  int axis, inward;
};

SHARED_STRUCT(Repel) { MEMBER(SoftWall) wall; };
SHARED_STRUCT(RepelMorse) { MEMBER(SoftWall) wall; };
SHARED_STRUCT(RepelSteele) { MEMBER(SoftWall) wall; };
SHARED_STRUCT(RepelColloid) { MEMBER(SoftWall) wall; };
SHARED_STRUCT(RepelEllipsoid) { MEMBER(SoftWall) wall; };

// The wall's points start at the row `first` of the operation's array; see ops::WallTable in lib/ops/walls.h.
SHARED_STRUCT(RepelByTable) {
  coord place;
  accum cutoff, start, inverse_spacing, energy_shift;
  int axis, inward, first, count;
};

#ifdef DEVICE
#include "kernels/core/quaternions.h"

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

DEVICE accum height_over_soft_wall(const Atom* atom, const SoftWall wall) {
  return height_over_wall(atom, wall.place, wall.axis, wall.inward);
}

// Returns whether a particle at the height r feels a wall. If it extends as far as the wall, that is a fault.
DEVICE bool is_in_reach(const Atom* atom, const accum r, const accum extent, const accum cutoff) {
  if (r <= extent && r < cutoff) raise_wall_fault(atom, FAULT_INSIDE_WALL, 0);
  return r > extent && r < cutoff;
}

// Pushes the atom away from a wall, and sums the energy, then the force on the wall. The virial is arm times push.
DEVICE void push_off(accum* sums, Atom* atom, const int axis, const int inward, const accum arm, const WallTerm term) {
  atom->force = add_scaled(atom->force, term.push, along_axis(axis, inward));
  add_moment(atom->tally, along_axis(axis, arm), along_axis(axis, term.push));
  sums[0] = term.energy, sums[1] = -inward * term.push;
}

DEVICE void repel(const Repel p, Atom* atom, accum* sums) {
  const accum r = height_over_soft_wall(atom, p.wall);
  if (is_in_reach(atom, r, 0, p.wall.potential.cutoff))
    push_off(sums, atom, p.wall.axis, p.wall.inward, r, power_law_wall(p.wall.potential, r));
}

DEVICE void repel_morse(const RepelMorse p, Atom* atom, accum* sums) {
  const accum r = height_over_soft_wall(atom, p.wall);
  if (is_in_reach(atom, r, 0, p.wall.potential.cutoff))
    push_off(sums, atom, p.wall.axis, p.wall.inward, r, morse_wall(p.wall.potential, r));
}

// As in LAMMPS, an atom behind this wall feels nothing, and one exactly at the cutoff feels the force.
DEVICE void repel_steele(const RepelSteele p, Atom* atom, accum* sums) {
  const accum r = height_over_soft_wall(atom, p.wall);
  if (r > 0 && r <= p.wall.potential.cutoff)
    push_off(sums, atom, p.wall.axis, p.wall.inward, r, steele_wall(p.wall.potential, r));
}

// The energy is shifted to 0 at the cutoff, by an amount that depends on the radius.
DEVICE void repel_colloid(const RepelColloid p, Atom* atom, accum* sums) {
  const WallCoefficients c = p.wall.potential;
  const accum r = height_over_soft_wall(atom, p.wall), radius = atom->radius;
  if (!is_in_reach(atom, r, radius, c.cutoff)) return;
  const accum energy = colloid_wall_repulsion(c, radius, r) - colloid_wall_attraction(c, radius, r);
  const accum shift = colloid_wall_repulsion(c, radius, c.cutoff) - colloid_wall_attraction(c, radius, c.cutoff);
  push_off(sums, atom, p.wall.axis, p.wall.inward, r, wall_term(energy - shift, colloid_wall_push(c, radius, r)));
}

// An ellipsoid extends a distance R toward the wall, where R^2 = n . M n, and M has the squared semiaxes as its
// eigenvalues. With x = R / r, q = 1 - x^2, w = (sigma / r)^6 and L = ln((1 - x) / (1 + x)),
//   E = epsilon r^3 w [(2/4725) w (35 + 70 x^2 + 15 x^4) / q^7 - (2 / (x^2 q) + L / x^3) / 12]
// As in LAMMPS, the energy is not shifted, and there is no virial.
DEVICE void repel_ellipsoid(const RepelEllipsoid p, Atom* atom, accum* sums) {
  const WallCoefficients c = p.wall.potential;
  const accum r = height_over_soft_wall(atom, p.wall);
  if (r >= c.cutoff) return;
  const accum3 normal = along_axis(p.wall.axis, 1), e = atom->semiaxes;
  const accum3 first = scaled(e.x, BODY_X(make_accum3, atom->orientation));
  const accum3 second = scaled(e.y, BODY_Y(make_accum3, atom->orientation));
  const accum3 third = scaled(e.z, BODY_Z(make_accum3, atom->orientation));
  const accum3 stretched =
      add_scaled(add_scaled(scaled(dot_product(first, normal), first), dot_product(second, normal), second),
                 dot_product(third, normal), third);
  const accum extent = sqrt(dot_product(normal, stretched));
  if (!is_in_reach(atom, r, extent, c.cutoff)) return;
  const accum x = extent / r, s = x * x, inverse_q = r / (r - extent) * r / (r + extent);
  const accum logarithm = log((r - extent) / (r + extent)) / x, strength = c.epsilon * r * sixth_power_of(c.sigma / r);
  const accum steep = sixth_power_of(c.sigma / r * inverse_q) * inverse_q;
  const accum energy = ACCUM(2.0) / 4725 * steep * (35 + s * (70 + 15 * s)) - (2 * inverse_q + logarithm) / (12 * s);
  const accum twist = ACCUM(4.0) / 315 * steep * inverse_q * (21 + s * (30 + 5 * s)) +
                      ((6 - 10 * s) * inverse_q * inverse_q + 3 * logarithm) / (12 * s * s);
  atom->torque = add_scaled(atom->torque, strength * twist, cross_product(normal, stretched));
  push_off(sums, atom, p.wall.axis, p.wall.inward, 0,
           wall_term(strength * r * r * energy, strength * r * colloid_wall_slope(c, extent, r)));
}

// Interpolates one column between a row and the next, at the fraction b of the way.
DEVICE accum between_wall_rows(GLOBAL const accum* row, const accum b) {
  const accum a = 1 - b;
  return a * row[0] + b * row[4] + (a * a - 1) * a * row[2] + (b * b - 1) * b * row[6];
}

// As in LAMMPS, the first interval also serves for one spacing below the table's start.
DEVICE void repel_by_table(const RepelByTable p, Atom* atom, accum* sums, GLOBAL accum* rows) {
  const accum r = height_over_wall(atom, p.place, p.axis, p.inward), place = (r - p.start) * p.inverse_spacing;
  if (!(r < p.cutoff)) return;
  if (r <= 0 || place <= -1) {
    raise_wall_fault(atom, r <= 0 ? FAULT_INSIDE_TABLE_WALL : FAULT_BELOW_WALL_TABLE, r);
    return;
  }
  const int point = min((int)place, p.count - 2);
  GLOBAL const accum* row = rows + 4 * (p.first + point);
  push_off(
      sums, atom, p.axis, p.inward, r,
      wall_term(between_wall_rows(row, place - point) - p.energy_shift, between_wall_rows(row + 1, place - point)));
}

#endif
