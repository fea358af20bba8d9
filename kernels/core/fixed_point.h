// The layout of fixed-point coordinates, for the host and the kernels.
#pragma once

enum {
  // A site's coordinates have this many bits below the length unit. The other four make them wrap every 16 units.
  PACKED_FRACTION_BITS = 28,
  // Single precision's fixed-point positions.
  COORD_FRACTION_BITS = 34,
  COORD_RANGE_BITS = 61,
};
