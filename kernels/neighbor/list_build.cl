// Builds full neighbor lists, with a thread for each atom or, IN_WARPS, with a warp.
#include "kernels/neighbor/list_lanes.h"
#include "kernels/neighbor/list_search.h"

#define ATOMS_AT_ONCE 8

// Returns a bit for each of the next ATOMS_AT_ONCE packed atoms that is near. Their loads are all in flight together.
DEVICE uint near_among(const Search search, const int first, const int end, const ListSettings settings,
                       const SearchInputs in) {
  uint near = 0;
#pragma unroll
  for (int k = 0; k < ATOMS_AT_ONCE; ++k) {
    const int j = first + k;
    near |= (uint)(is_near(search, in.postypes[min(j, end - 1)], settings, in) & (j < end) & (j != search.atom)) << k;
  }
  return near;
}

// Lists one atom's neighbors with one thread.
DEVICE void list_alone(const Search search, const ListSettings settings, const BinLayout grid, const SearchInputs in,
                       GLOBAL const int* bin_starts, GLOBAL const Bin* true_bins, GLOBAL uint4* list,
                       GLOBAL int* counts, GLOBAL int* longest) {
  ListWriter writer = start_list(list, search.atom, settings.rows);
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
            for (uint near = near_among(search, first, end, settings, in); near != 0; near &= near - 1) {
              const int j = first + first_of(near);
#if FOLDED_BINS
              const Bin found = true_bins[j];
              if (found.x != bin.x || found.y != bin.y || found.z != bin.z) continue;
#endif
              const int level = level_of(search, j, settings, in);
              if (level >= 0) append(&writer, j | (uint)level << SPECIAL_SHIFT);
            }
          }
        }
      }
    }
  }
  finish_list(&writer, search.atom, counts, longest);
}

// Lists the neighbors of `settings.atoms` atoms, `stride` apart, as far as they are in this piece of the list.
// `longest` gets the length of the longest list that did not fit. If it is null, such a list halts the turn.
KERNEL build_list(const ListSettings settings, const BinLayout grid, GLOBAL const coord3* positions,
                  GLOBAL const PosType* postypes, GLOBAL const int* bin_starts, GLOBAL const Bin* true_bins,
                  GLOBAL const real* cutoffs_squared, GLOBAL const int* host_index, GLOBAL const int* rules,
                  GLOBAL const int* groups, GLOBAL const int* molecules, GLOBAL const int* packed_ids,
                  GLOBAL const int* special_counts, GLOBAL const int* special_ids, GLOBAL uint4* list,
                  GLOBAL int* counts, GLOBAL int* longest, const int stride, const int piece, GLOBAL Status* status,
                  const int slot) {
#if IN_WARPS
  const int index = warp_index();
#else
  const int index = thread_index();
#endif
  if (index >= settings.atoms || status->sort_failed) return;
  if (!longest) longest = status->halted + slot;
  const int i = index * stride;
  if (!is_in_piece(i * THREADS_PER_ATOM, piece)) return;
  const SearchInputs in = {postypes,  cutoffs_squared, host_index,     rules,      groups,
                           molecules, packed_ids,      special_counts, special_ids};
  const Search search = start_search(i, positions[i], settings, grid, in);
#if IN_WARPS
  LOCAL_ARRAY Staging staging[BLOCK_SIZE / WARP_SIZE];
  list_together(search, settings, grid, in, bin_starts, staging + warp_in_block(), list, counts, longest);
#else
  list_alone(search, settings, grid, in, bin_starts, true_bins, list, counts, longest);
#endif
}
