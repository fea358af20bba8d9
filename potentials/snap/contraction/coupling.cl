// The Clebsch-Gordan product of two rows of an expansion, from which both the bispectrum and its adjoint are made:
//   z^j_m = sum over m1 + m2 = m of C^(j m)_(j1 m1, j2 m2) u^j1_m1 u^j2_m2
// Each complex product serves all j at once. The other index of the matrices has the same coefficients, and the host
// has put those into the weights of the items; see contraction.h.
//
// With UNROLLED, each section has code of its own, with its coefficients in it and without their zeros. Otherwise one
// loop reads sections and coefficients from memory.
#pragma once

#include "potentials/snap/expansion.cl"

#if UNROLLED
CONSTANT_ARRAY real known_coefficients[] = {COEFFICIENTS};
#endif

// Keeps a thread's place among the items of its task.
typedef struct {
  GLOBAL const SnapSection* sections;
  GLOBAL const real* coefficients;
  GLOBAL const int4* items;
  // These two have DEGREES numbers for each item.
  GLOBAL const real* weights;
  GLOBAL const int* components;
  GLOBAL const Complex* u;
  int index;
  SnapItem item;
} Walk;

DEVICE SnapItem item_at(GLOBAL const int4* items, const int index) {
  const int4 words = items[index];
  const SnapItem item = {words.x, words.y, words.z, words.w};
  return item;
}

// Returns a row's entry, but for the sign (-1)^r of a mirror image, which the item's weights have.
DEVICE Complex entry_in_row(const Walk* walk, const int row, const int column) {
  const int step = row < 0 ? -1 : 1;
  const Complex stored = (walk->u + row * step * SNAP_TILE)[column * step * SNAP_TILE];
  return column % 2 == 0 ? make_complex(stored.re, step * stored.im) : make_complex(step * stored.re, stored.im);
}

// PARITY is that of all m in a pass, or SNAP_NONE if it has both.
DEVICE bool has_parity_of_twojmax(const int m) { return (TWOJMAX + (PARITY == SNAP_NONE ? m : PARITY)) % 2 == 0; }

// Returns whether u^j with j = top - 2 k takes part in a section. The loop that is not unrolled has zeros for the rest.
DEVICE bool has_degree(const int top, const SnapSection section, const int k) {
  return 2 * k <= top && ((UNROLLED ? section.degrees : ~0) >> k & 1) != 0;
}
// Returns whether it also has the m of this column of u^top. Its own column is then `column` - k.
DEVICE bool has_column(const int top, const SnapSection section, const int k, const int column) {
  return has_degree(top, section, k) && column >= k && column <= top - k;
}

// Holds z^j for each j = top - 2 k.
typedef struct {
  Complex z[DEGREES];
} Coupled;

// Couples the rows of the present item, for the m of one column of u^top.
DEVICE Coupled coupled(const int top, const int column, const SnapSection section, const Walk* walk) {
  Coupled result;
  Complex* z = result.z;
  const int both = column + (section.j1 + section.j2 - top) / 2;
  const int low = max(0, both - section.j2), high = min(section.j1, both);
#pragma unroll
  for (int k = 0; k < DEGREES; ++k) z[k] = make_complex(0, 0);
#if UNROLLED
#pragma unroll
  for (int first = 0; first <= TWOJMAX; ++first) {
    if (first < low || first > high) continue;
#define COEFFICIENT(index) known_coefficients[index]
#else
#pragma unroll 1
  for (int first = low; first <= high; ++first) {
#define COEFFICIENT(index) walk->coefficients[index]
#endif
    const Complex term = complex_product(entry_in_row(walk, walk->item.first_row, first),
                                         entry_in_row(walk, walk->item.second_row, both - first));
    const int index = section.first_coefficient + (first * section.j2 + both) * DEGREES;
#pragma unroll
    for (int k = 0; k < DEGREES; ++k) {
      if (has_column(top, section, k, column) && (!UNROLLED || COEFFICIENT(index + k) != 0))
        z[k] = complex_plus(z[k], COEFFICIENT(index + k), term);
    }
  }
  return result;
}

// WALK_ITEMS calls the kernel's own take_item(sums, top, section, walk) for each item of a task, all of which have the
// parity of `top`. The next item is requested before the present one is taken.
#define WALK_SECTION(number, section)                            \
  _Pragma("unroll 1") while (walk->item.section == (number)) {   \
    const SnapItem next = item_at(walk->items, walk->index + 1); \
    take_item(sums, top, section, walk);                         \
    walk->item = next, ++walk->index;                            \
  }
#if UNROLLED
#define SECTION(number, j1, j2, degrees, first_coefficient)           \
  if ((j1 + j2 + top) % 2 == 0) {                                     \
    const SnapSection section = {j1, j2, degrees, first_coefficient}; \
    WALK_SECTION(number, section)                                     \
  }
#define WALK_ITEMS SECTIONS
#else
#define WALK_ITEMS                                      \
  while (walk->item.section != SNAP_NONE) {             \
    const int number = walk->item.section;              \
    const SnapSection section = walk->sections[number]; \
    WALK_SECTION(number, section)                       \
  }
#endif
