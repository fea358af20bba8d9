// The layout of fixed-point coordinates, for the host and the kernels.
#pragma once

enum {
  // A PosType's coordinates have this many bits below LENGTH_UNIT; see kernels/atoms/postype.h.
  PACKED_FRACTION_BITS = 28,
  // Single precision's 64-bit positions have this many bits below LENGTH_UNIT.
  COORD_FRACTION_BITS = 34,
  // A 64-bit position whose magnitude reaches 2 to this power stands for NaN.
  COORD_RANGE_BITS = 61,
};
