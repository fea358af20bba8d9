// The force that one bonded term hands to one of its atoms. Such stores are scattered, and each costs the same whatever
// its size, so outside double precision a force fits into one store of 16 bytes.
#pragma once

#include "kernels/core/precision.h"

#if defined(_DOUBLE_DOUBLE)

typedef accum3 PackedForce;
DEVICE PackedForce pack_force(const accum3 force) { return force; }
DEVICE accum3 unpack_force(const PackedForce packed) { return packed; }

#elif defined(_SINGLE_SINGLE)

typedef float4 PackedForce;
DEVICE PackedForce pack_force(const accum3 force) {
  PackedForce packed;
  packed.x = force.x, packed.y = force.y, packed.z = force.z, packed.w = 0;
  return packed;
}
DEVICE accum3 unpack_force(const PackedForce packed) { return make_accum3(packed.x, packed.y, packed.z); }

#else

// x, y and z are the upper halves of the doubles, and w has ten more bits of each. Unlike floats, they keep a double's
// range, and are good to 1e-9.
typedef uint4 PackedForce;

typedef union {
  double value;
  uint64 bits;
} DoubleBits;

DEVICE uint64 bits_of_double(const double value) {
  const DoubleBits both = {value};
  return both.bits;
}

// Only the top ten bits of `lower` count.
DEVICE double double_of_halves(const uint upper, const uint lower) {
  DoubleBits both;
  both.bits = (uint64)upper << 32 | lower >> 22 << 22;
  return both.value;
}

DEVICE PackedForce pack_force(const accum3 force) {
  const uint64 x = bits_of_double(force.x), y = bits_of_double(force.y), z = bits_of_double(force.z);
  PackedForce packed;
  packed.x = x >> 32, packed.y = y >> 32, packed.z = z >> 32;
  packed.w = (uint)x >> 22 << 22 | (uint)y >> 22 << 12 | (uint)z >> 22 << 2;
  return packed;
}

DEVICE accum3 unpack_force(const PackedForce packed) {
  return make_accum3(double_of_halves(packed.x, packed.w), double_of_halves(packed.y, packed.w << 10),
                     double_of_halves(packed.z, packed.w << 20));
}

#endif
