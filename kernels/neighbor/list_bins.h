// Lists one atom's neighbors in the bins, with one thread.
#pragma once

#include "kernels/neighbor/list_search.h"
#include "kernels/neighbor/sizes.h"

#define ATOMS_AT_ONCE 8

// Returns whether the packed atom j is within the pair's cutoff.
DEVICE bool is_within_cutoff(const Search search, const int j, const ListSettings settings, const SearchInputs in,
                             const Sizes sizes) {
  const PosType neighbor = in.postypes[j];
  return is_near(search, neighbor, settings, in) &
         (!BY_RADII || almost_touch(sizes, search.atom, j, squared_distance(separation(search.postype, neighbor))));
}

// Returns whether it is, and is not left to the cells.
DEVICE bool is_wanted(const Search search, const int j, const ListSettings settings, const SearchInputs in,
                      const Sizes sizes) {
  return is_within_cutoff(search, j, settings, in, sizes) & !(GRADED && is_large(sizes, j, in.postypes[j]));
}

// Returns a bit for each of the next ATOMS_AT_ONCE packed atoms before `end` that is wanted.
DEVICE uint near_among(const Search search, const int first, const int end, const ListSettings settings,
                       const SearchInputs in, const Sizes sizes) {
  uint near = 0;
  if (end >= ATOMS_AT_ONCE) {
    // The last window of a stretch reaches back. The loads then need no bounds, and are all in flight together.
    const int window = min(first, end - ATOMS_AT_ONCE);
#pragma unroll
    for (int k = 0; k < ATOMS_AT_ONCE; ++k) {
      if (is_wanted(search, window + k, settings, in, sizes)) near |= 1u << k;
    }
    near >>= first - window;
  } else {
#pragma unroll 1
    for (int j = first; j < end; ++j) near |= (uint)is_wanted(search, j, settings, in, sizes) << (j - first);
  }
  return near & ~(1u << min((uint)(search.atom - first), (uint)ATOMS_AT_ONCE));
}

// Appends the nearby packed atom j, unless a rule leaves the pair out.
DEVICE void append_neighbor(ListWriter* writer, const Search search, const int j, const ListSettings settings,
                            const SearchInputs in) {
  const int level = level_of(search, j, settings, in);
  if (level >= 0) append(writer, j | (uint)level << SPECIAL_SHIFT);
}

// Lists one atom's neighbors in the bins, with one thread.
DEVICE void list_from_bins(ListWriter* writer, const Search search, const ListSettings settings, const BinLayout grid,
                           const SearchInputs in, const Sizes sizes, GLOBAL const int* bin_starts,
                           GLOBAL const Bin* true_bins) {
  Bin bin;
  for (bin.z = search.layers.first; bin.z <= search.layers.last; ++bin.z) {
    for (bin.y = search.rows.first; bin.y <= search.rows.last; ++bin.y) {
      const Span stretch = stretch_of_row(search, bin, grid);
      // A folded row is not contiguous in memory, so it goes bin by bin.
      const int bins_at_once = FOLDED_BINS ? 1 : stretch.last - stretch.first + 1;
      for (bin.x = stretch.first; bin.x <= stretch.last; bin.x += bins_at_once) {
        int begins[2], ends[2];
#pragma unroll
        for (int ghost = 0; ghost < 2; ++ghost) {
          const int key = bin_key(bin, ghost, grid);
          begins[ghost] = bin_starts[key], ends[ghost] = bin_starts[key + bins_at_once];
        }
        for (int ghost = 0; ghost < 2; ++ghost) {
          const int end = ghost ? ends[1] : ends[0];
          for (int first = ghost ? begins[1] : begins[0]; first < end; first += ATOMS_AT_ONCE) {
            for (uint near = near_among(search, first, end, settings, in, sizes); near != 0; near &= near - 1) {
              const int j = first + first_of(near);
#if FOLDED_BINS
              const Bin found = true_bins[j];
              if (found.x != bin.x || found.y != bin.y || found.z != bin.z) continue;
#endif
              append_neighbor(writer, search, j, settings, in);
            }
          }
        }
      }
    }
  }
}

// Returns the settings for a search that goes no further than this.
DEVICE ListSettings narrowed(ListSettings settings, const real reach_squared) {
  settings.cutoff_squared = fmin(settings.cutoff_squared, reach_squared);
  return settings;
}
