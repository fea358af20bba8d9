// Periodic boxes, orthogonal or triclinic, and the neighbor bins laid over them.
#pragma once

#include "kernels/core/precision.h"
#include "kernels/domain/records.h"

// Holds a whole multiple of each of the three box edges.
typedef struct {
  int a, b, c;
} Shift;

// Packs a shift into one int, with SHIFT_BITS biased bits for each edge.
DEVICE int encode_shift(const Shift s) {
  const int bias = 1 << (SHIFT_BITS - 1);
  return (s.a + bias) | (s.b + bias) << SHIFT_BITS | (s.c + bias) << 2 * SHIFT_BITS;
}

// Unpacks what encode_shift has packed.
DEVICE Shift decode_shift(const int code) {
  const int bias = 1 << (SHIFT_BITS - 1), mask = (1 << SHIFT_BITS) - 1;
  const Shift s = {(code & mask) - bias, (code >> SHIFT_BITS & mask) - bias, (code >> 2 * SHIFT_BITS) - bias};
  return s;
}

// Returns an atom's image flags, which count how often it has crossed each pair of faces. The host keeps them in three
// biased fields: of 10 bits in one word, or of 21 bits in two.
DEVICE Shift load_image_flags(GLOBAL const uint* flags, const int atom, const int words) {
  GLOBAL const uint* own = flags + (int64)atom * words;
  const uint64 packed = words == 1 ? own[0] : own[0] | (uint64)own[1] << 32;
  const int bits = words == 1 ? 10 : 21, bias = 1 << (bits - 1), mask = (1 << bits) - 1;
  const Shift s = {((int)packed & mask) - bias, ((int)(packed >> bits) & mask) - bias,
                   ((int)(packed >> 2 * bits) & mask) - bias};
  return s;
}

// Adds crossings to an atom's image flags. A field that overflows wraps around.
DEVICE void add_to_image_flags(GLOBAL uint* flags, const int atom, const int words, const Shift crossed) {
  const Shift old = load_image_flags(flags, atom, words);
  const int bits = words == 1 ? 10 : 21, bias = 1 << (bits - 1), mask = (1 << bits) - 1;
  const uint64 packed = (uint64)((old.a + crossed.a + bias) & mask) |
                        (uint64)((old.b + crossed.b + bias) & mask) << bits |
                        (uint64)((old.c + crossed.c + bias) & mask) << 2 * bits;
  for (int k = 0; k < words; ++k) flags[(int64)atom * words + k] = (uint)(packed >> 32 * k);
}

// Returns a position moved by whole box edges.
DEVICE coord3 shifted(const coord3 p, const Shift s, const Lattice lattice) {
  const coord3 result = {p.x + (s.a * lattice.length[0] + s.b * lattice.xy + s.c * lattice.xz),
                         p.y + (s.b * lattice.length[1] + s.c * lattice.yz), p.z + s.c * lattice.length[2]};
  return result;
}

// Returns the shift that brings `to` nearest to `from`, taking z, y and x in turn.
DEVICE Shift nearest_shift(const coord3 from, const coord3 to, const Periods periods) {
  Shift s = {0, 0, (int)rint(to_length(from.z - to.z) * periods.inverse_length[2])};
  s.b = (int)rint(to_length(from.y - shifted(to, s, periods.lattice).y) * periods.inverse_length[1]);
  s.a = (int)rint(to_length(from.x - shifted(to, s, periods.lattice).x) * periods.inverse_length[0]);
  return s;
}

// Returns the vector from one point to the nearest image of another, in the host's length units.
DEVICE accum3 nearest_displacement(const coord3 from, const coord3 to, const Periods periods) {
  return displacement(from, shifted(to, nearest_shift(from, to, periods), periods.lattice));
}

// Undoes the tilts of a position, so that the box becomes the orthogonal one from `low` to `high`.
DEVICE coord3 upright(coord3 p, const BoxGeometry box) {
  const accum height = to_length(p.z - box.low[2]);
  p.y -= to_coord(box.yz_slope * height);
  p.x -= to_coord(box.xy_slope * to_length(p.y - box.low[1]) + box.xz_slope * height);
  return p;
}

// Returns, for each edge, -1 if the position is below the box, 1 if it is above, and 0 if it is inside.
DEVICE Shift side_of_box(const coord3 p, const BoxGeometry box) {
  const coord3 u = upright(p, box);
  const Shift side = {(u.x >= box.high[0]) - (u.x < box.low[0]), (u.y >= box.high[1]) - (u.y < box.low[1]),
                      (u.z >= box.high[2]) - (u.z < box.low[2])};
  return side;
}

// Holds the integers from `first` to `last`, both included. It is empty if last < first.
typedef struct {
  int first, last;
} Span;

// Widens a span to include 0.
DEVICE Span with_zero(const Span span) {
  const Span wider = {min(span.first, 0), max(span.last, 0)};
  return wider;
}

// Returns the shifts along one edge that bring the upright coordinate `u` within reach. There may be none.
DEVICE Span ghost_span(const coord u, const int axis, const BoxGeometry box, const Lattice lattice) {
  Span span = {0, 0};
  if (box.has_ghosts[axis] && !(u > box.inner_low[axis] && u < box.inner_high[axis])) {
    while (u + span.first * lattice.length[axis] < box.reach_low[axis]) ++span.first;
    while (u + (span.first - 1) * lattice.length[axis] >= box.reach_low[axis]) --span.first;
    while (u + span.last * lattice.length[axis] > box.reach_high[axis]) --span.last;
    while (u + (span.last + 1) * lattice.length[axis] <= box.reach_high[axis]) ++span.last;
  }
  return span;
}

// Wraps atom i, which is `host` in the host's order, into the box, and updates its image flags. In a flow it also
// remaps the velocity; otherwise `groups` is null. Returns false, with nothing changed, if one wrap is not enough or
// the position is not a number.
DEVICE bool wrap_atom(coord3* position, const int i, const int host, const BoxGeometry box, const Lattice lattice,
                      const Wrapping wrapping, GLOBAL coord3* positions, GLOBAL accum3* velocities,
                      GLOBAL const int* groups, GLOBAL uint* image_flags) {
  if (is_lost(position->x) || is_lost(position->y) || is_lost(position->z)) return false;
  const Shift side = side_of_box(*position, box);
  if (!(side.a | side.b | side.c)) return true;
  const Shift back = {-side.a * box.periodic[0], -side.b * box.periodic[1], -side.c * box.periodic[2]};
  const coord3 wrapped = shifted(*position, back, lattice);
  const Shift after = side_of_box(wrapped, box);
  // Rounding can put a wrapped atom a hair beyond the opposite face, which is harmless.
  if ((after.a && after.a != back.a) || (after.b && after.b != back.b) || (after.c && after.c != back.c)) return false;
  positions[i] = *position = wrapped;
  if (image_flags) add_to_image_flags(image_flags, host, wrapping.image_words, side);
  if (groups && (groups[host] & wrapping.flowing_groups)) {
    velocities[i] =
        add_scaled(velocities[i], -1, BOX_MATRIX_TIMES(wrapping.edge_rates, make_accum3(side.a, side.b, side.c)));
  }
  return true;
}

// Holds a bin's index along each axis.
typedef struct {
  int x, y, z;
} Bin;

// Returns the index of a coordinate's bin along one axis, clamped to the grid.
DEVICE int bin_along(const coord c, const int axis, const BinLayout grid) {
#ifdef _SINGLE_SINGLE
  // A float has too few digits for a long grid.
  const int bin = (int)((c - grid.origin[axis]) / grid.size[axis]);
#else
  const int bin = (int)((c - grid.origin[axis]) * grid.inverse_size[axis]);
#endif
  return max(0, min(bin, grid.count[axis] - 1));
}

DEVICE Bin bin_of(const coord3 p, const BinLayout grid) {
  const Bin bin = {bin_along(p.x, 0, grid), bin_along(p.y, 1, grid), bin_along(p.z, 2, grid)};
  return bin;
}

// Returns a bin's index in the tables of counts and starts, with x fastest. Owned atoms and periodic ghosts have a
// table each. One entry between the two keeps the remote ghosts' places.
DEVICE int bin_key(const Bin bin, const bool ghost, const BinLayout grid) {
#if FOLDED_BINS
  const Bin stored = {bin.x % grid.stored[0], bin.y % grid.stored[1], bin.z % grid.stored[2]};
#else
  const Bin stored = bin;
#endif
  return (ghost ? grid.stored_bins + 1 : 0) + (stored.z * grid.stored[1] + stored.y) * grid.stored[0] + stored.x;
}
