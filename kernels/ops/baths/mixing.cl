// The operations of fix temp/csld, whose equations are in lib/methods/baths/canonical_sampling.h.
#pragma once

// The weight of the random velocity lies at `offset` in the Status, unless that is negative.
SHARED_STRUCT(MixVelocity) {
  accum own_weight, random_weight;
  int offset;
};

#ifdef DEVICE

// Sets the velocity aside, and replaces it by the noise over the square root of the mass.
DEVICE void randomize_velocity(Atom* atom, GLOBAL accum* held) {
  *own_vector(atom, held) = atom->velocity;
  atom->velocity = scaled(1 / sqrt(atom->mass), atom->noise);
}

// Takes that velocity back, and leaves the random one in `noise`.
DEVICE void recall_velocity(Atom* atom, GLOBAL accum* held) {
  atom->noise = atom->velocity;
  atom->velocity = *own_vector(atom, held);
}

DEVICE void mix_velocity(const MixVelocity p, Atom* atom) {
  const accum weight = p.offset < 0 ? p.random_weight : *SCALARS_AT(const accum, atom->status, p.offset);
  atom->velocity = add_scaled(add_scaled(atom->bias, p.own_weight, thermal_velocity(atom)), weight, atom->noise);
}

#endif
