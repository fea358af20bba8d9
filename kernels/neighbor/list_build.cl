// Builds full neighbor lists, with a thread, a team of TEAM_SIZE lanes or a whole warp for each atom.
#include "kernels/neighbor/list_bins.h"
#include "kernels/neighbor/list_lanes.h"
#include "kernels/neighbor/list_teams.h"

// Lists one atom's large neighbors.
DEVICE void list_from_cells(ListWriter* writer, const Search search, const ListSettings settings, const BinLayout grid,
                            const SearchInputs in, const Sizes sizes, GLOBAL const int* cell_starts,
                            GLOBAL const int* large_atoms) {
  const SizeSettings s = sizes.settings;
  const Span stretch = bins_within(sqrt(search.reach_squared), search.home.x, search.fraction[0], 0, grid);
  for (int z = search.layers.first / s.bins_per_cell[2]; z <= search.layers.last / s.bins_per_cell[2]; ++z) {
    for (int y = search.rows.first / s.bins_per_cell[1]; y <= search.rows.last / s.bins_per_cell[1]; ++y) {
      GLOBAL const int* row = cell_starts + (z * s.cells[1] + y) * s.cells[0];
      const int end = row[stretch.last / s.bins_per_cell[0] + 1];
      for (int k = row[stretch.first / s.bins_per_cell[0]]; k < end; ++k) {
        const int j = large_atoms[k];
        if (j != search.atom && is_within_cutoff(search, j, settings, in, sizes))
          append_neighbor(writer, search, j, settings, in);
      }
    }
  }
}

// Lists the neighbors of `settings.atoms` atoms, `stride` apart, as far as they are in this piece of the list.
// `longest` gets the length of the longest list that did not fit. If it is null, such a list halts the turn.
KERNEL build_list(const ListSettings settings, const BinLayout grid, GLOBAL const coord3* positions,
                  GLOBAL const PosType* postypes, GLOBAL const int* bin_starts, GLOBAL const Bin* true_bins,
                  GLOBAL const real* cutoffs_squared, GLOBAL const int* host_index, GLOBAL const int* rules,
                  GLOBAL const int* groups, GLOBAL const int* molecules, GLOBAL const int* packed_ids,
                  GLOBAL const int* special_counts, GLOBAL const int* special_ids, GLOBAL uint4* list,
                  GLOBAL int* counts, GLOBAL int* longest, const int stride, const int piece, GLOBAL Status* status,
                  const int slot, const SizeSettings size_settings, GLOBAL const accum* radii,
                  GLOBAL const TypeSize* type_sizes, GLOBAL const int* largest_radius, GLOBAL const int* cell_starts,
                  GLOBAL const int* large_atoms) {
#if BUILDER == TEAM_OF_LANES
  const int index = thread_index() / TEAM_SIZE;
#elif BUILDER == WHOLE_WARP
  const int index = warp_index();
#else
  const int index = thread_index();
#endif
  const int i = index < settings.atoms ? index * stride : 0;
  const bool is_idle = index >= settings.atoms || !is_in_piece(i * THREADS_PER_ATOM, piece);
  // The other teams of a warp need an idle one for their shuffles.
  if ((is_idle && BUILDER != TEAM_OF_LANES) || settings.atoms == 0 || status->sort_failed) return;
  if (!longest) longest = status->halted + slot;
  const Sizes sizes = {size_settings, radii, type_sizes};
  const SearchInputs in = {postypes,  cutoffs_squared, host_index,     rules,      groups,
                           molecules, packed_ids,      special_counts, special_ids};
#if BUILDER == TEAM_OF_LANES
  LOCAL_ARRAY TeamStaging staging[BLOCK_SIZE / TEAM_SIZE];
  list_as_team(start_search(i, positions[i], settings, grid, in), is_idle, settings, grid, in, sizes, bin_starts,
               staging + local_index() / TEAM_SIZE, list, counts, longest);
#elif BUILDER == WHOLE_WARP
  const Search search = start_search(i, positions[i], settings, grid, in);
  LOCAL_ARRAY Staging staging[BLOCK_SIZE / WARP_SIZE];
  list_together(search, settings, grid, in, bin_starts, staging + warp_in_block(), list, counts, longest);
#else
  ListWriter writer = start_list(list, i, settings.rows);
#pragma unroll
  for (int for_large = 0; for_large <= GRADED; ++for_large) {
    const ListSettings own =
        GRADED ? narrowed(settings, squared_reach(sizes, i, postypes[i], for_large, largest_radius)) : settings;
    const Search search = start_search(i, positions[i], own, grid, in);
    if (for_large) {
      list_from_cells(&writer, search, settings, grid, in, sizes, cell_starts, large_atoms);
    } else {
      list_from_bins(&writer, search, settings, grid, in, sizes, bin_starts, true_bins);
    }
  }
  finish_list(&writer, i, counts, longest);
#endif
}
