// Operations that make atoms follow their rigid bodies.
#pragma once

#include "kernels/methods/rigid/body.h"

#define MEMBER_OF(atom) ((GLOBAL const BodyMember*)(atom)->member)
#define BODY_OF(atom, bodies) ((GLOBAL const RigidBody*)(bodies) + (int)MEMBER_OF(atom)->body)

// Selects the atoms that belong to a body.
DEVICE void select_members(Atom* atom, GLOBAL accum* members) {
  atom->member = (GLOBAL const accum*)((GLOBAL const BodyMember*)members + atom->host_index);
  atom->selected = MEMBER_OF(atom)->body >= 0;
}

// Gives the atom the velocity of its place in the body, and perhaps that place too. Its tally gets half the moment of
// the force that the change of velocity takes beyond the atom's own.
DEVICE void move_with_body(const MoveWithBody p, Atom* atom, GLOBAL accum* bodies) {
  GLOBAL const RigidBody* body = BODY_OF(atom, bodies);
  const Lattice lattice = *SCALARS_AT(const Lattice, atom->status, p.lattice);
  const Shift to_body = shift_to_body(atom->image, body, p.image_words);
  accum3 arm = from_body_frame(QUATERNION_OF(body->orientation), ACCUM3_OF(MEMBER_OF(atom)->offset));
  accum3 velocity = add_scaled(cross_product(ACCUM3_OF(body->omega), arm), 1, ACCUM3_OF(body->velocity));
  if (p.is_flat) arm.z = velocity.z = 0;
  if (p.tallies) {
    const accum3 needed = scaled(atom->mass * p.per_half_kick, add_scaled(velocity, -1, atom->velocity));
    add_moment(atom->tally, displacement(make_coord3(0, 0, 0), shifted(atom->position, to_body, lattice)),
               scaled(ACCUM(0.5), add_scaled(needed, -1, atom->force)));
  }
  atom->velocity = velocity;
  if (!p.places_atoms) return;
  const Shift back = {-to_body.a, -to_body.b, -to_body.c};
  atom->position = moved_by(shifted(COORD3_OF(body->anchor), back, lattice), 1, arm);
}

// These two carry the virial of a step's first half over to its second.
DEVICE void hold_virial(Atom* atom, GLOBAL accum* virials) {
#pragma unroll
  for (int k = 0; k < 6; ++k) virials[6 * (int64)atom->host_index + k] = atom->tally[k + 1];
}
DEVICE void add_held_virial(Atom* atom, GLOBAL accum* virials) {
#pragma unroll
  for (int k = 0; k < 6; ++k) atom->tally[k + 1] += virials[6 * (int64)atom->host_index + k];
}

DEVICE bool has_trait(const Atom* atom, const int trait) { return ((int)MEMBER_OF(atom)->traits & trait) != 0; }

DEVICE void turn_sphere_with_body(Atom* atom, GLOBAL accum* bodies) {
  if (has_trait(atom, MEMBER_IS_SPHERE)) atom->omega = ACCUM3_OF(BODY_OF(atom, bodies)->omega);
}

// Gives an ellipsoid the angular momentum of the body's omega, and perhaps first its orientation.
DEVICE void turn_ellipsoid_with_body(const TurnEllipsoidWithBody p, Atom* atom, GLOBAL accum* bodies) {
  if (!has_trait(atom, MEMBER_IS_ELLIPSOID)) return;
  GLOBAL const RigidBody* body = BODY_OF(atom, bodies);
  if (p.places_atoms) {
    const accum4 turned =
        quaternion_product(QUATERNION_OF(body->orientation), QUATERNION_OF(MEMBER_OF(atom)->orientation));
    atom->orientation = normalized_sum(turned, 0, turned);
  }
  const accum3 w = to_body_frame(atom->orientation, ACCUM3_OF(body->omega));
  const accum3 inertia = scaled(atom->mass, inertia_of(atom->semiaxes));
  atom->angular_momentum =
      from_body_frame(atom->orientation, make_accum3(inertia.x * w.x, inertia.y * w.y, inertia.z * w.z));
}

DEVICE void turn_dipole_with_body(Atom* atom, GLOBAL accum* bodies) {
  if (!has_trait(atom, MEMBER_HAS_DIPOLE)) return;
  const accum3 d =
      from_body_frame(QUATERNION_OF(BODY_OF(atom, bodies)->orientation), ACCUM3_OF(MEMBER_OF(atom)->dipole));
  const accum scale = atom->dipole.w / sqrt(squared_length(d));
  atom->dipole.x = scale * d.x, atom->dipole.y = scale * d.y, atom->dipole.z = scale * d.z;
}
