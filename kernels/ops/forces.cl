// Operations that apply external forces.
#pragma once

SHARED_STRUCT(SetForce) {
  accum force[3];
  int axes;
};
SHARED_STRUCT(AddForce) { accum force[3]; };
SHARED_STRUCT(Efield) { accum field[3]; };

SHARED_STRUCT(EfieldOnDipole) { accum field[3]; };

SHARED_STRUCT(Accelerate) { accum acceleration[3]; };
SHARED_STRUCT(Gravity) { accum acceleration[3]; };

SHARED_STRUCT(ConfineForce) {
  accum unit[3];
  int to_line;
};

SHARED_STRUCT(SpringSelf) {
  accum stiffness;
  int axes;
};

SHARED_STRUCT(DragSpin) { accum coefficient; };
SHARED_STRUCT(DampLocally) { accum of_force, of_torque; };

#ifdef DEVICE

// Replaces the components of the force whose bit is set in `axes`.
DEVICE void set_force(const SetForce p, Atom* atom) { atom->force = on_axes(p.axes, ACCUM3_OF(p.force), atom->force); }

// Adds a force F, and sums its energy, -F.x, at the unwrapped position. Its virial is F x.
DEVICE void add_force(const AddForce p, Atom* atom, accum* sums) {
  const accum3 x = displacement(make_coord3(0, 0, 0), atom->unwrapped);
  atom->force = add_scaled(atom->force, 1, ACCUM3_OF(p.force));
  sums[0] = -dot_product(ACCUM3_OF(p.force), x);
  add_moment(atom->tally, ACCUM3_OF(p.force), x);
}

// Adds the force q E of an electric field. It sums the energy, -q E.x, then that force.
DEVICE void efield(const Efield p, Atom* atom, accum* sums) {
  const accum3 electric_force = scaled(atom->charge, ACCUM3_OF(p.field));
  const AddForce own = {{electric_force.x, electric_force.y, electric_force.z}};
  add_force(own, atom, sums);
  put_vector(sums + 1, electric_force);
}

// Adds the torque mu cross E, and sums the energy, -mu.E.
DEVICE void efield_on_dipole(const EfieldOnDipole p, Atom* atom, accum* sums) {
  const accum3 dipole = make_accum3(atom->dipole.x, atom->dipole.y, atom->dipole.z);
  atom->torque = add_scaled(atom->torque, 1, cross_product(dipole, ACCUM3_OF(p.field)));
  sums[0] = -dot_product(dipole, ACCUM3_OF(p.field));
}

DEVICE void accelerate(const Accelerate p, Atom* atom) {
  atom->force = add_scaled(atom->force, atom->mass, ACCUM3_OF(p.acceleration));
}

// Adds the force m g, and sums its energy, -m g.x, at the position in the box.
DEVICE void gravity(const Gravity p, Atom* atom, accum* sums) {
  const accum3 weight = scaled(atom->mass, ACCUM3_OF(p.acceleration));
  atom->force = add_scaled(atom->force, 1, weight);
  sums[0] = -dot_product(weight, displacement(make_coord3(0, 0, 0), atom->position));
}

// Keeps the force's part along a unit vector, or the part across it.
DEVICE void confine_force(const ConfineForce p, Atom* atom) {
  const accum3 along = scaled(dot_product(atom->force, ACCUM3_OF(p.unit)), ACCUM3_OF(p.unit));
  atom->force = p.to_line ? along : add_scaled(atom->force, -1, along);
}

// Adds the viscous force -gamma v, with a gamma for each type.
DEVICE void drag(Atom* atom, GLOBAL accum* coefficient_of_type) {
  atom->force = add_scaled(atom->force, -coefficient_of_type[atom->type], atom->velocity);
}

// Adds the viscous torque -gamma omega.
DEVICE void drag_spin(const DragSpin p, Atom* atom) {
  atom->torque = add_scaled(atom->torque, -p.coefficient, atom->omega);
}

// Weakens each component that does work by this share, and strengthens the others.
DEVICE accum3 against_work(const accum share, const accum3 push, const accum3 rate) {
  return make_accum3(push.x * (push.x * rate.x >= 0 ? 1 - share : 1 + share),
                     push.y * (push.y * rate.y >= 0 ? 1 - share : 1 + share),
                     push.z * (push.z * rate.z >= 0 ? 1 - share : 1 + share));
}

// Applies Cundall's non-viscous damping to the force and the torque.
DEVICE void damp_locally(const DampLocally p, Atom* atom) {
  atom->force = against_work(p.of_force, atom->force, atom->velocity);
  atom->torque = against_work(p.of_torque, atom->torque, atom->omega);
}

// Ties the atom to its origin x0, along `axes`, with F = -K (x - x0). It sums the energy, K (x - x0)^2 / 2.
DEVICE void spring_self(const SpringSelf p, Atom* atom, accum* sums, GLOBAL accum* origins) {
  const coord3 origin = ((GLOBAL coord3*)origins)[atom->host_index];
  const accum3 stretch = on_axes(p.axes, displacement(origin, atom->unwrapped), make_accum3(0, 0, 0));
  atom->force = add_scaled(atom->force, -p.stiffness, stretch);
  sums[0] = p.stiffness * squared_length(stretch) / 2;
}

#endif
