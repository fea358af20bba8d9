// Walks over the neighbors that LAMMPS's list for a compute would hold, as far as they lie within reach.
//
// FROM_LIST, they come from a pair term's list. Otherwise they are searched for in the bins of the last rebuild, and
// judged as a list builder would judge them on the positions in `in.postypes`. That needs no room for a list.
//
// An analysis defines the Visitor, visit, and what walk_loop.cl asks for.
#pragma once

#include "kernels/core/status.h"
#include "kernels/neighbor/list_search.h"
#include "kernels/output/structure/records.h"

// Describes a packed atom near the central one. Its separation points to the center, and is in units of LENGTH_UNIT.
typedef struct {
  int index, type;
  real3 separation;
  real distance_squared;
} Neighbor;

typedef struct Visitor Visitor;
DEVICE void visit(Visitor* visitor, const Neighbor neighbor);

// Holds what a walk reads.
typedef struct {
  WalkLaunch launch;
  ListSettings settings;
  BinLayout grid;
  SearchInputs in;
  GLOBAL const PosType* postypes;
  GLOBAL const uint4* list;
  GLOBAL const int* counts;
  GLOBAL const coord3* xhold;
  GLOBAL const int* bin_starts;
  GLOBAL const Bin* true_bins;
} Walk;

// Describes a thread's central atom, of whose THREADS_PER_ATOM threads it is number `lane`.
typedef struct {
  int index, host_index, lane;
  PosType postype;
  // The first is false for a spare thread and in a halted turn, and the second also outside the group.
  bool exists, is_selected;
} Center;

// Holds the arrays of an analysis, each of which it uses in its own way.
typedef struct {
  GLOBAL const int* table;
  GLOBAL const accum* numbers;
  GLOBAL int* integers;
  GLOBAL accum* results;
} AnalysisArrays;

DEVICE bool is_within_reach(const Walk* walk, const Center center, const int j) {
  return (squared_distance(separation(center.postype, walk->postypes[j])) < walk->launch.reach_squared) &
         (j != center.index);
}

// Visits the packed atom j if it is in the neighbors' group.
DEVICE void meet(const Walk* walk, const Center center, const int j, Visitor* visitor) {
  const int groups = walk->launch.neighbor_groups;
  if (groups != 0 && (walk->in.groups[walk->in.host_index[j]] & groups) == 0) return;
  Neighbor neighbor;
  neighbor.index = j, neighbor.type = type_of(walk->postypes[j]);
  neighbor.separation = separation(center.postype, walk->postypes[j]);
  neighbor.distance_squared = squared_distance(neighbor.separation);
  visit(visitor, neighbor);
}

#if FROM_LIST

// Visits share number `part` of so many `parts` of the central atom's neighbors, in an order that is always the same.
DEVICE void walk_share(const Walk* walk, const Center center, const int part, const int parts, Visitor* visitor) {
  const int threads = walk->launch.list_threads, words = words_for(walk->counts[center.index]);
  for (int w = part; w < words; w += parts) {
    const uint4 word = walk->list[word_of_atom(center.index, w, threads, walk->launch.list_rows)];
    uint near = 0;
#pragma unroll
    for (int k = 0; k < ENTRIES_PER_WORD; ++k) {
      const uint entry = entry_in(word, k);
      const bool is_wanted = (walk->launch.skipped_levels >> (entry >> SPECIAL_SHIFT) & 1) == 0;
      near |= (uint)(is_within_reach(walk, center, atom_of_entry(entry)) & is_wanted) << k;
    }
    for (; near != 0; near &= near - 1) meet(walk, center, atom_of_entry(entry_in(word, first_of(near))), visitor);
  }
}

#else

// So many atoms' loads are in flight together.
#define CANDIDATES_AT_ONCE 4

// Visits the neighbors among the packed atoms from `begin` to before `end`, which are stored for a bin.
DEVICE void walk_stretch(const Walk* walk, const Center center, const Search search, const Bin bin, const int begin,
                         const int end, Visitor* visitor) {
  for (int first = begin; first < end; first += CANDIDATES_AT_ONCE) {
    uint near = 0;
#pragma unroll
    for (int k = 0; k < CANDIDATES_AT_ONCE; ++k)
      near |= (uint)(is_within_reach(walk, center, min(first + k, end - 1)) & (first + k < end)) << k;
    for (; near != 0; near &= near - 1) {
      const int j = first + first_of(near);
      if (FOLDED_BINS &&
          (walk->true_bins[j].x != bin.x || walk->true_bins[j].y != bin.y || walk->true_bins[j].z != bin.z))
        continue;
      if (is_near(search, walk->in.postypes[j], walk->settings, walk->in) &&
          level_of(search, j, walk->settings, walk->in) >= 0)
        meet(walk, center, j, visitor);
    }
  }
}

DEVICE void walk_share(const Walk* walk, const Center center, const int part, const int parts, Visitor* visitor) {
  const Search search = start_search(center.index, walk->xhold[center.index], walk->settings, walk->grid, walk->in);
  const int width = search.rows.last - search.rows.first + 1;
  for (int row = part; row < width * (search.layers.last - search.layers.first + 1); row += parts) {
    Bin bin = {0, search.rows.first + row % width, search.layers.first + row / width};
    const Span stretch = stretch_of_row(search, bin, walk->grid);
    const int span = FOLDED_BINS ? 1 : stretch.last - stretch.first + 1;
    for (bin.x = stretch.first; bin.x <= stretch.last; bin.x += span) {
#pragma unroll 1
      for (int ghost = 0; ghost < 2; ++ghost) {
        GLOBAL const int* starts = walk->bin_starts + bin_key(bin, ghost, walk->grid);
        walk_stretch(walk, center, search, bin, starts[0], starts[span], visitor);
      }
    }
  }
}

#endif

// Visits this thread's share of the neighbors, if the central atom is selected.
DEVICE void walk_neighbors(const Walk* walk, const Center center, Visitor* visitor) {
  if (center.is_selected) walk_share(walk, center, center.lane, THREADS_PER_ATOM, visitor);
}

// Returns the unit vector along a separation that is not 0.
DEVICE accum3 direction_of(const real3 d) {
  const accum3 wide = make_accum3(d.x, d.y, d.z);
  const accum scale = rsqrt(squared_length(wide));
  return make_accum3(scale * wide.x, scale * wide.y, scale * wide.z);
}
