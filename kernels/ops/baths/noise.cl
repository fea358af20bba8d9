// Operations that draw three random numbers for each atom into `noise`. The numbers depend only on the key and the
// atom's ID.
#pragma once

SHARED_STRUCT(NoiseKey) {
  int seed;
  // The turn is added to this count.
  unsigned count_low, count_high;
  // This tells apart the draws of one step, and the styles.
  unsigned stream;
};

SHARED_STRUCT(DrawUniform) { MEMBER(NoiseKey) key; };
SHARED_STRUCT(DrawGaussian) { MEMBER(NoiseKey) key; };

#ifdef DEVICE

#include "kernels/core/philox.h"

DEVICE RandomWords random_words_of(const int id, const uint turn, const NoiseKey key) {
  const uint low = key.count_low + turn;
  const RandomWords counter = {(uint)id, low, key.count_high + (low < key.count_low), key.stream};
  return philox(counter, key.seed, 0);
}

DEVICE RandomWords random_words_for(const Atom* atom, const NoiseKey key) {
  return random_words_of(atom->id, atom->status->turns[atom->slot], key);
}

// Turns a random word into a number that is uniform between -1/2 and 1/2, and symmetric about 0.
DEVICE accum centered_uniform(const uint word) { return ((accum)(int)word + 0.5f) * 0x1p-32f; }

DEVICE void draw_uniform(const DrawUniform p, Atom* atom) {
  const RandomWords words = random_words_for(atom, p.key);
  atom->noise = make_accum3(centered_uniform(words.a), centered_uniform(words.b), centered_uniform(words.c));
}

// These two give the polar coordinates of Box and Muller's method. Floats do for noise in every precision.
DEVICE float gaussian_radius(const uint word) { return sqrt(-2 * log(((float)word + 0.5f) * 0x1p-32f)); }
DEVICE float half_turns(const uint word) { return (float)(int)word * 0x1p-31f; }

DEVICE void draw_gaussian(const DrawGaussian p, Atom* atom) {
  const RandomWords words = random_words_for(atom, p.key);
  const float radius = gaussian_radius(words.a), angle = half_turns(words.b);
  atom->noise =
      make_accum3(radius * cospi(angle), radius * sinpi(angle), gaussian_radius(words.c) * cospi(half_turns(words.d)));
}

DEVICE void sum_noise(Atom* atom, accum* sums) { put_vector(sums, atom->noise); }

#endif
