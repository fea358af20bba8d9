// Philox4x32-10, the counter-based generator of Salmon, Moraes, Dror and Shaw (2011).
#pragma once

#include "kernels/core/prelude.h"

// Holds 128 bits: a counter, or the random bits made from one.
typedef struct {
  uint a, b, c, d;
} RandomWords;

// Returns 128 random bits, which depend only on the counter and the key.
DEVICE RandomWords philox(RandomWords counter, uint first_key, uint second_key) {
#pragma unroll
  for (int round = 0; round < 10; ++round) {
    const uint64 first = (uint64)0xD2511F53u * counter.a, second = (uint64)0xCD9E8D57u * counter.c;
    const RandomWords next = {(uint)(second >> 32) ^ counter.b ^ first_key, (uint)second,
                              (uint)(first >> 32) ^ counter.d ^ second_key, (uint)first};
    counter = next;
    first_key += 0x9E3779B9u;
    second_key += 0xBB67AE85u;
  }
  return counter;
}
