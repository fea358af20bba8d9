// Builds short lists by distance alone, with a thread for each atom, which may be a periodic ghost.
#include "kernels/atoms/full_positions.h"
#include "kernels/core/faults.h"
#include "kernels/neighbor/list_bins.h"

// Lists the neighbors of the first `settings.atoms` packed atoms. Of these, those from `owned` to before `atoms` are
// remote ghosts, which like the spare periodic ghosts are in no bin and get no neighbors. `longest` gets the length of
// the longest list that did not fit. If it is null, such a list halts the turn.
//
// With `displacement`, the kernel mends an older list, unless that number is 0. The atoms may then be that far from
// their bins, and a list that does not fit is the fault with the text `message`.
KERNEL build_near_list(const ListSettings settings, const BinLayout grid, const int owned, const int atoms,
                       GLOBAL const coord3* positions, GLOBAL const int2* periodic_ghosts,
                       GLOBAL const PosType* postypes, GLOBAL const int* bin_starts, GLOBAL const Bin* true_bins,
                       GLOBAL const real* cutoffs_squared, GLOBAL uint4* list, GLOBAL int* counts, GLOBAL int* longest,
                       GLOBAL const float* displacement, const int message, GLOBAL Status* status, const int slot) {
  const int i = thread_index();
  if (i >= settings.atoms || status->sort_failed) return;
  if (displacement && (*displacement == 0 || is_halted(status, slot))) return;
  ListWriter writer = start_list(list, i, settings.rows);
  real reach_squared = 0;
  if (i < owned || (i >= atoms && i < status->packed_count)) {
    GLOBAL const real* own_cutoffs = cutoffs_squared + type_of(postypes[i]) * settings.types;
    for (int type = 0; type < settings.types; ++type) reach_squared = fmax(reach_squared, own_cutoffs[type]);
  }
  if (reach_squared > 0) {
    if (displacement) {
      const real reach = sqrt(reach_squared) + *displacement;
      reach_squared = reach * reach;
    }
    const FullPositions full = {positions, atoms, periodic_ghosts, status};
    const SearchInputs in = {postypes, cutoffs_squared, 0, 0, 0, 0, 0, 0, 0};
    const Sizes no_sizes = {{0, 0, {0, 0, 0}, {0, 0, 0}}, 0, 0};
    const Search search = start_search(i, position_of(full, i), narrowed(settings, reach_squared), grid, in);
    list_from_bins(&writer, search, settings, grid, in, no_sizes, bin_starts, true_bins);
  }
  if (displacement && writer.count > writer.capacity) {
    raise_fault(fault_source(status, slot, i, -1), FAULT_IN_FORMULA, message);
    writer.count = writer.capacity;
  }
  finish_list(&writer, i, counts, longest ? longest : status->halted + slot);
}
