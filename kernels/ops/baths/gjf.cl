// The operations that make velocity Verlet under a Langevin thermostat the integrator of Gronbech-Jensen and Farago;
// see lib/ops/baths/gjf.h.
#pragma once

SHARED_STRUCT(ResumeGjf) { accum inverse_a; };

SHARED_STRUCT(AverageNoise) {
  accum a;
  int moves_on;
};

// `root` is 1 / sqrt(b). The other members are those of the struct Langevin.
SHARED_STRUCT(GjfForce) {
  accum a, root, friction;
  int sums_offset;
};

SHARED_STRUCT(KeepScaledVelocity) { accum factor; };
SHARED_STRUCT(FindOnSiteVelocity) { accum of_half_step, of_verlet, time; };
SHARED_STRUCT(AddImpulse) { accum time; };

#ifdef DEVICE

#include "kernels/ops/baths/langevin.cl"

// Gives velocity Verlet its own velocity back, and the force without the factor a.
DEVICE void resume_gjf(const ResumeGjf p, Atom* atom, GLOBAL accum* spare_velocities) {
  atom->force = scaled(p.inverse_a, atom->force);
  atom->velocity = *own_vector(atom, spare_velocities);
}

// Replaces the random force by a times its mean with the last step's, which is left in the tally.
DEVICE void average_noise(const AverageNoise p, Atom* atom, GLOBAL accum* last_noise) {
  const accum3 last = *own_vector(atom, last_noise);
  if (p.moves_on) *own_vector(atom, last_noise) = atom->noise;
  atom->noise = scaled(p.a / 2, add_scaled(atom->noise, 1, last));
  put_vector(atom->tally, last);
}

// Applies the bath. Afterwards `noise` is its force at the half step.
DEVICE void gjf_force(const GjfForce p, Atom* atom, GLOBAL accum* coupling_of_type) {
  const accum3 mean = mean_noise_at(atom, p.sums_offset);
  const accum3 drag = scaled(-p.friction * atom->mass * coupling_of_type[atom->type], atom->velocity);
  atom->force = add_scaled(add_scaled(atom->noise, -1, mean), p.a, add_scaled(atom->force, 1, drag));
  atom->noise = add_scaled(scaled(-1, mean), 1 / p.root, add_scaled(drag, 1, ACCUM3_OF(atom->tally)));
}

DEVICE void keep_scaled_velocity(const KeepScaledVelocity p, Atom* atom, GLOBAL accum* spare_velocities) {
  *own_vector(atom, spare_velocities) = scaled(p.factor, atom->velocity);
}

// Exchanges the velocity with the spare one, and also leaves the former in `noise`.
DEVICE void exchange_velocity(Atom* atom, GLOBAL accum* spare_velocities) {
  atom->noise = atom->velocity;
  atom->velocity = *own_vector(atom, spare_velocities);
  *own_vector(atom, spare_velocities) = atom->noise;
}

// Follows exchange_velocity, and combines the two velocities and the force.
DEVICE void find_on_site_velocity(const FindOnSiteVelocity p, Atom* atom) {
  atom->velocity = add_scaled(scaled(p.of_half_step, atom->velocity), p.of_verlet,
                              add_scaled(atom->noise, p.time / atom->mass, atom->force));
}

DEVICE void add_impulse(const AddImpulse p, Atom* atom, GLOBAL accum* forces) {
  atom->velocity = add_scaled(atom->velocity, p.time / atom->mass, *own_vector(atom, forces));
}

#endif
