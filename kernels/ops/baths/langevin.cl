// The operations of the Langevin thermostat, whose equations are in lib/ops/baths/langevin.h.
#pragma once

SHARED_STRUCT(DrawNoise) {
  // Multiplied by the square root of the mass, this gives the width of the range of random forces.
  accum amplitude;
  int seed;
  // The turn is added to this count.
  unsigned count_low, count_high;
  int spares_biased_axes;
};

SHARED_STRUCT(Langevin) {
  // Multiplied by mass and velocity, this gives the drag force.
  accum friction;
  accum mean_noise[3];
};

#ifdef DEVICE

#include "kernels/core/philox.h"

// Turns a random word into a number that is uniform between -1/2 and 1/2, and symmetric about 0.
DEVICE accum centered_uniform(const uint word) { return ((accum)(int)word + 0.5f) * 0x1p-32f; }

// Draws the atom's random force into `noise`. The numbers depend only on the seed, the count and the atom's ID.
DEVICE void draw_noise(const DrawNoise p, Atom* atom, GLOBAL accum* coupling_of_type) {
  const uint low = p.count_low + atom->status->turns[atom->slot];
  const RandomWords counter = {(uint)atom->id, low, p.count_high + (low < p.count_low), 0};
  const RandomWords words = philox(counter, p.seed, 0);
  const accum3 noise =
      scaled(p.amplitude * sqrt(atom->mass * coupling_of_type[atom->type]),
             make_accum3(centered_uniform(words.a), centered_uniform(words.b), centered_uniform(words.c)));
  const accum3 thermal = thermal_velocity(atom);
  const int at_rest = (thermal.x == 0) | (thermal.y == 0) << 1 | (thermal.z == 0) << 2;
  atom->noise = on_axes(p.spares_biased_axes ? at_rest : 0, make_accum3(0, 0, 0), noise);
}

DEVICE void sum_noise(Atom* atom, accum* sums) { put_vector(sums, atom->noise); }

// Adds the friction and the random force, less its mean. Afterwards `noise` is the thermostat's whole force.
DEVICE void langevin(const Langevin p, Atom* atom, GLOBAL accum* coupling_of_type) {
  atom->noise = add_scaled(add_scaled(atom->noise, -1, ACCUM3_OF(p.mean_noise)),
                           -p.friction * atom->mass * coupling_of_type[atom->type], thermal_velocity(atom));
  atom->force = add_scaled(atom->force, 1, atom->noise);
}

DEVICE void keep_noise(Atom* atom, GLOBAL accum* kept) { *own_vector(atom, kept) = atom->noise; }

#endif
