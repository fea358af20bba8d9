// Exclusion rules and special bonds. All arrays here are in the host's order.
#pragma once

#include "kernels/atoms/postype.h"
#include "kernels/neighbor/records.h"

// Returns whether an exclusion rule leaves a pair out. A rule is three ints: its kind and two sets of group bits.
DEVICE bool is_excluded(const int center, const int neighbor, const int rule_count, GLOBAL const int* rules,
                        GLOBAL const int* groups, GLOBAL const int* molecules) {
  const int a = groups[center], b = groups[neighbor];
  for (int k = 0; k < rule_count; ++k) {
    const int kind = rules[3 * k], first = rules[3 * k + 1], second = rules[3 * k + 2];
    const bool matches = ((a & first) && (b & second)) || ((a & second) && (b & first));
    if (kind == EXCLUDE_OUTSIDE_GROUP) {
      if (!matches) return true;
    } else if (matches) {
      if (kind == EXCLUDE_GROUP_PAIR) return true;
      if ((molecules[center] == molecules[neighbor]) == (kind == EXCLUDE_SAME_MOLECULE)) return true;
    }
  }
  return false;
}

// Holds the span of IDs that an atom's special partners lie in. Few other neighbors fall into it.
typedef struct {
  uint lowest, width;
} IdSpan;

// Returns the span of an atom's 1-2, 1-3 and 1-4 partners. Its width is 0 if there are none.
DEVICE IdSpan span_of_partners(const int center, const ListSettings settings, GLOBAL const int* special_counts,
                               GLOBAL const int* special_ids) {
  GLOBAL const int* partners = special_ids + (int64)center * settings.special_stride;
  int lowest = 0x7fffffff, highest = -1;
  for (int k = 0; k < special_counts[3 * (int64)center + 2]; ++k) {
    lowest = min(lowest, partners[k]), highest = max(highest, partners[k]);
  }
  const IdSpan span = {(uint)lowest, highest < 0 ? 0 : (uint)(highest - lowest) + 1};
  return span;
}

// Returns 0 for a plain pair, 1 to 3 for a weighted one, and -1 for one to leave out. Only a partner's nearest image is
// special. `special_counts` holds, for each atom, the running totals of its 1-2, 1-3 and 1-4 partners.
DEVICE int special_level(const int center, const int neighbor_id, const real3 d, const ListSettings settings,
                         GLOBAL const int* special_counts, GLOBAL const int* special_ids) {
  if (fabs(d.x) > settings.half_box[0] || fabs(d.y) > settings.half_box[1] || fabs(d.z) > settings.half_box[2]) {
    return 0;
  }
  GLOBAL const int* totals = special_counts + 3 * (int64)center;
  GLOBAL const int* partners = special_ids + (int64)center * settings.special_stride;
  for (int k = 0; k < totals[2]; ++k) {
    if (partners[k] == neighbor_id) {
      return k < totals[0]   ? settings.special_level[0]
             : k < totals[1] ? settings.special_level[1]
                             : settings.special_level[2];
    }
  }
  return 0;
}
