// What all list builders do: find the stretch of each row of bins that the cutoff sphere crosses, and judge the packed
// atoms in it.
#pragma once

#include "kernels/domain/box.h"
#include "kernels/neighbor/list_filter.h"
#include "kernels/neighbor/list_layout.h"

// BUILDER says who lists one atom's neighbors; see list_bins.h, list_teams.h and list_lanes.h.
#define LONE_THREAD 1
#define TEAM_OF_LANES 2
#define WHOLE_WARP 3
#define BUILDER (!IN_WARPS ? LONE_THREAD : TEAM_SIZE > 0 ? TEAM_OF_LANES : WHOLE_WARP)

// Holds the arrays that a search reads.
typedef struct {
  GLOBAL const PosType* postypes;
  // This matrix over the types is in units of LENGTH_UNIT^2, and negative for pairs that are left out.
  GLOBAL const real* cutoffs_squared;
  GLOBAL const int *host_index, *rules, *groups, *molecules, *packed_ids, *special_counts, *special_ids;
} SearchInputs;

// Holds what the search knows of its central atom. Lengths are in units of LENGTH_UNIT.
typedef struct {
  int atom;
  PosType postype;
  Bin home;
  // This says where in its bin the atom lies, from 0 to 1.
  float fraction[3];
  float reach_squared;
  // These are the bins within reach along z and along y.
  Span layers, rows;
  IdSpan partners;
} Search;

// Returns where in its bin a coordinate lies, from 0 to 1.
DEVICE float bin_fraction(const coord c, const int bin, const int axis, const BinLayout grid) {
  return (float)(to_length(c - grid.origin[axis] - bin * grid.size[axis]) * (1 / LENGTH_UNIT)) / grid.scaled_size[axis];
}

// Returns the bins within `distance` of an atom along one axis.
DEVICE Span bins_within(const float distance, const int bin, const float fraction, const int axis,
                        const BinLayout grid) {
  const float bins = distance * (1 / grid.scaled_size[axis]);
  const Span span = {max(bin + (int)floor(fraction - bins), 0),
                     min(bin + (int)floor(fraction + bins), grid.count[axis] - 1)};
  return span;
}

// Returns the squared distance, along one axis, from an atom to the near face of the bin that is `bins_away`.
DEVICE float squared_gap(const int bins_away, const float fraction, const int axis, const BinLayout grid) {
  const float gap = fmax(fmax(bins_away - fraction, fraction - bins_away - 1), 0.0f) * grid.scaled_size[axis];
  return gap * gap;
}

// Sets up the search around atom i.
DEVICE Search start_search(const int i, const coord3 position, const ListSettings settings, const BinLayout grid,
                           const SearchInputs in) {
  Search search;
  search.atom = i, search.postype = in.postypes[i], search.home = bin_of(position, grid);
  search.fraction[0] = bin_fraction(position.x, search.home.x, 0, grid);
  search.fraction[1] = bin_fraction(position.y, search.home.y, 1, grid);
  search.fraction[2] = bin_fraction(position.z, search.home.z, 2, grid);
  // The margin covers the rounding of the float geometry here.
  search.reach_squared = (float)settings.cutoff_squared * 1.0001f;
  search.layers = bins_within(sqrt(search.reach_squared), search.home.z, search.fraction[2], 2, grid);
  search.rows = bins_within(sqrt(search.reach_squared), search.home.y, search.fraction[1], 1, grid);
  search.partners.lowest = search.partners.width = 0;
  if (HAS_SPECIAL_BONDS)
    search.partners = span_of_partners(in.host_index[i], settings, in.special_counts, in.special_ids);
  return search;
}

// Returns the bins along x that the cutoff sphere crosses in one row. The span is empty if it misses the row.
DEVICE Span stretch_of_row(const Search search, const Bin row, const BinLayout grid) {
  const float left = search.reach_squared - squared_gap(row.z - search.home.z, search.fraction[2], 2, grid) -
                     squared_gap(row.y - search.home.y, search.fraction[1], 1, grid);
  const Span none = {0, -1};
  return left < 0 ? none : bins_within(left * rsqrt(left + 1e-30f), search.home.x, search.fraction[0], 0, grid);
}

DEVICE int row_count(const Search search) {
  return (search.rows.last - search.rows.first + 1) * (search.layers.last - search.layers.first + 1);
}

// Holds where the owned atoms and the ghosts of one row's stretch begin and end.
typedef struct {
  int begin[2], end[2];
} Stretches;

// Returns those for the row of this number, or empty ones unless it `exists`. The bins must not be folded.
DEVICE Stretches stretches_of(const Search search, const uint row, const bool exists, const BinLayout grid,
                              GLOBAL const int* bin_starts) {
  const uint width = search.rows.last - search.rows.first + 1;
  Bin bin = {0, search.rows.first + (int)(row % width), search.layers.first + (int)(row / width)};
  const Span stretch = stretch_of_row(search, bin, grid);
  bin.x = stretch.first;
  const bool is_crossed = exists && stretch.first <= stretch.last;
  Stretches stretches;
#pragma unroll
  for (int ghost = 0; ghost < 2; ++ghost) {
    const int key = is_crossed ? bin_key(bin, ghost, grid) : 0;
    stretches.begin[ghost] = bin_starts[key];
    stretches.end[ghost] = bin_starts[is_crossed ? key + stretch.last - stretch.first + 1 : 0];
  }
  return stretches;
}

// Returns whether a packed atom lies within the list's cutoff for the pair's types.
DEVICE bool is_near(const Search search, const PosType neighbor, const ListSettings settings, const SearchInputs in) {
  const real limit = UNIFORM_CUTOFF ? settings.cutoff_squared
                                    : in.cutoffs_squared[type_of(search.postype) * settings.types + type_of(neighbor)];
  return !is_beyond(search.postype, neighbor, limit);
}

// Returns what special_level gives for the nearby packed atom j, or -1 if a rule excludes the pair.
DEVICE int level_of(const Search search, const int j, const ListSettings settings, const SearchInputs in) {
  if (HAS_RULES && is_excluded(in.host_index[search.atom], in.host_index[j], settings.rule_count, in.rules, in.groups,
                               in.molecules)) {
    return -1;
  }
  if (!HAS_SPECIAL_BONDS || in.packed_ids[j] - search.partners.lowest >= search.partners.width) return 0;
  return special_level(in.host_index[search.atom], in.packed_ids[j], separation(search.postype, in.postypes[j]),
                       settings, in.special_counts, in.special_ids);
}
