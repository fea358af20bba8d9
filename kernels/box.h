// Periodic boxes, orthogonal or triclinic, and the cell grid laid over them.
#pragma once

#include "kernels/precision.h"

// Multiples of the three box edges.
typedef struct {
  int a, b, c;
} Shift;

DEVICE int encode_image(const Shift s) {
  const int bias = 1 << (IMAGE_BITS - 1);
  return (s.a + bias) | (s.b + bias) << IMAGE_BITS | (s.c + bias) << 2 * IMAGE_BITS;
}

DEVICE Shift decode_image(const int code) {
  const int bias = 1 << (IMAGE_BITS - 1), mask = (1 << IMAGE_BITS) - 1;
  const Shift s = {(code & mask) - bias, (code >> IMAGE_BITS & mask) - bias, (code >> 2 * IMAGE_BITS) - bias};
  return s;
}

// The host counts how often an atom has crossed each pair of faces in three biased fields: of 10 bits in one word, or
// of 21 bits in two.
DEVICE Shift load_image_flags(GLOBAL const uint* flags, const int atom, const int words) {
  GLOBAL const uint* own = flags + (int64)atom * words;
  const uint64 packed = words == 1 ? own[0] : own[0] | (uint64)own[1] << 32;
  const int bits = words == 1 ? 10 : 21, bias = 1 << (bits - 1), mask = (1 << bits) - 1;
  const Shift s = {((int)packed & mask) - bias, ((int)(packed >> bits) & mask) - bias,
                   ((int)(packed >> 2 * bits) & mask) - bias};
  return s;
}

DEVICE void add_to_image_flags(GLOBAL uint* flags, const int atom, const int words, const Shift crossed) {
  const Shift old = load_image_flags(flags, atom, words);
  const int bits = words == 1 ? 10 : 21, bias = 1 << (bits - 1), mask = (1 << bits) - 1;
  const uint64 packed = (uint64)((old.a + crossed.a + bias) & mask) |
                        (uint64)((old.b + crossed.b + bias) & mask) << bits |
                        (uint64)((old.c + crossed.c + bias) & mask) << 2 * bits;
  for (int k = 0; k < words; ++k) flags[(int64)atom * words + k] = (uint)(packed >> 32 * k);
}

DEVICE Point shifted(const Point p, const Shift s, const Lattice lattice) {
  const Point result = {p.x + (s.a * lattice.length[0] + s.b * lattice.xy + s.c * lattice.xz),
                        p.y + (s.b * lattice.length[1] + s.c * lattice.yz), p.z + s.c * lattice.length[2]};
  return result;
}

// The shift that brings `to` nearest to `from`, taking one axis after the other.
DEVICE Shift nearest_shift(const Point from, const Point to, const Periods periods) {
  Shift s = {0, 0, (int)rint(to_length(from.z - to.z) * periods.inverse_length[2])};
  s.b = (int)rint(to_length(from.y - shifted(to, s, periods.lattice).y) * periods.inverse_length[1]);
  s.a = (int)rint(to_length(from.x - shifted(to, s, periods.lattice).x) * periods.inverse_length[0]);
  return s;
}

// From one point to the nearest image of another.
DEVICE Vector nearest_displacement(const Point from, const Point to, const Periods periods) {
  return displacement(from, shifted(to, nearest_shift(from, to, periods), periods.lattice));
}

// Undoes the tilts, so that the box becomes the block from `low` to `high`.
DEVICE Point upright(Point p, const BoxGeometry box) {
  const accum height = to_length(p.z - box.low[2]);
  p.y -= to_coord(box.yz_slope * height);
  p.x -= to_coord(box.xy_slope * to_length(p.y - box.low[1]) + box.xz_slope * height);
  return p;
}

// -1 below the box, 1 above it, 0 inside.
DEVICE Shift side_of_box(const Point p, const BoxGeometry box) {
  const Point u = upright(p, box);
  const Shift side = {(u.x >= box.high[0]) - (u.x < box.low[0]), (u.y >= box.high[1]) - (u.y < box.low[1]),
                      (u.z >= box.high[2]) - (u.z < box.low[2])};
  return side;
}

typedef struct {
  int first, last;
} Span;

DEVICE Span with_zero(const Span span) {
  const Span wider = {min(span.first, 0), max(span.last, 0)};
  return wider;
}

// The shifts along one edge that bring an atom within reach. There may be none.
DEVICE Span image_span(const coord u, const int axis, const BoxGeometry box, const Lattice lattice) {
  Span span = {0, 0};
  if (box.has_images[axis]) {
    while (u + span.first * lattice.length[axis] < box.reach_low[axis]) ++span.first;
    while (u + (span.first - 1) * lattice.length[axis] >= box.reach_low[axis]) --span.first;
    while (u + span.last * lattice.length[axis] > box.reach_high[axis]) --span.last;
    while (u + (span.last + 1) * lattice.length[axis] <= box.reach_high[axis]) ++span.last;
  }
  return span;
}

// Brings atom i, which is `host` in the host's order, into the box. False, with nothing changed, if one wrap does not.
// `groups` is null without a flow.
DEVICE bool wrap_atom(Point* position, const int i, const int host, const BoxGeometry box, const Lattice lattice,
                      const Wrapping wrapping, GLOBAL Point* positions, GLOBAL Vector* velocities,
                      GLOBAL const int* groups, GLOBAL uint* image_flags) {
  if (is_lost(position->x) || is_lost(position->y) || is_lost(position->z)) return false;
  const Shift side = side_of_box(*position, box);
  if (!(side.a | side.b | side.c)) return true;
  const Shift back = {-side.a * box.periodic[0], -side.b * box.periodic[1], -side.c * box.periodic[2]};
  const Point wrapped = shifted(*position, back, lattice);
  const Shift after = side_of_box(wrapped, box);
  // Rounding can put a wrapped atom a hair beyond the opposite face, which is harmless.
  if ((after.a && after.a != back.a) || (after.b && after.b != back.b) || (after.c && after.c != back.c)) return false;
  positions[i] = *position = wrapped;
  if (image_flags) add_to_image_flags(image_flags, host, wrapping.image_words, side);
  if (groups && (groups[host] & wrapping.flowing_groups)) {
    velocities[i] = add_scaled(velocities[i], -1, TRIANGLE_TIMES(wrapping.edge_rates, vector(side.a, side.b, side.c)));
  }
  return true;
}

typedef struct {
  int x, y, z;
} Cell;

DEVICE int cell_along(const coord c, const int axis, const CellGrid grid) {
  return max(0, min((int)((c - grid.origin[axis]) / grid.size[axis]), grid.count[axis] - 1));
}

DEVICE Cell cell_of(const Point p, const CellGrid grid) {
  const Cell cell = {cell_along(p.x, 0, grid), cell_along(p.y, 1, grid), cell_along(p.z, 2, grid)};
  return cell;
}

// Owned atoms and ghosts have a table of cells each. One entry between the two keeps the foreign atoms' places.
DEVICE int cell_key(const Cell cell, const bool ghost, const CellGrid grid) {
#if FOLDED_GRID
  const Cell stored = {cell.x % grid.stored[0], cell.y % grid.stored[1], cell.z % grid.stored[2]};
#else
  const Cell stored = cell;
#endif
  return (ghost ? grid.stored_cells + 1 : 0) + (stored.z * grid.stored[1] + stored.y) * grid.stored[0] + stored.x;
}
