// Sorts each atom's neighbors at a rebuild, and picks the near ones on each step. Both keep the order of the list.
#include "kernels/atoms/postype.h"
#include "kernels/core/status.h"
#include "kernels/core/warp.h"
#include "kernels/neighbor/list_layout.h"
#include "potentials/amoeba/rows.cl"

// So many threads share an atom. Each takes one of a round of entries.
#define PICKERS (IN_WARPS ? WARP_SIZE : 1)

// Returns the place of this thread's entry among those kept, and counts the round's. All pickers must call it together.
DEVICE int place_among_kept(const bool keeps, int* count) {
  const int before = *count;
#if IN_WARPS
  const uint lanes = lanes_where(keeps);
  *count += count_of(lanes);
  return before + rank_among(lanes);
#else
  *count += keeps;
  return before;
#endif
}

DEVICE real3 arm_between(const PosType own, const PosType other) {
  return real3_times(LENGTH_UNIT, separation(own, other));
}

// `level` is what the list knows of the pair: 1 to 3 for 1-2 to 1-4 partners, and otherwise 0.
DEVICE uint relation_of(int level, const SiteRecord own, const int id, const AmoebaLaunch launch,
                        GLOBAL const SiteRecord* records, GLOBAL const int* relatives) {
  // The partners are in ascending order.
  if (level == 0 && own.end > own.first_partner && id >= relatives[own.first_partner] && id <= relatives[own.end - 1]) {
    for (int k = own.first_partner; k < own.end; ++k) level = relatives[k] == id ? FIFTH_PARTNER : level;
  }
  return level + (id < launch.ids && records[id].group == own.group ? SAME_GROUP : 0);
}

// Copies a list, shell by shell, and marks each entry with its relation. `ends` gets the ends of one shell for all
// atoms, then those of the next. A rebuild that has halted the turn of `slot` is going to be repeated; -1 stands for no
// turn.
KERNEL sort_neighbors(const AmoebaLaunch launch, const int slot, GLOBAL const Status* status,
                      const int threads_per_atom, const int rows, GLOBAL const uint* words, GLOBAL const int* counts,
                      GLOBAL const PosType* postypes, GLOBAL const int* host_index, GLOBAL const int* ids,
                      GLOBAL const SiteRecord* records, GLOBAL const int* relatives, GLOBAL uint* sorted,
                      GLOBAL int* ends) {
  const int i = thread_index() / PICKERS, picker = thread_index() % PICKERS;
  if (i >= launch.owned || (slot >= 0 && is_halted(status, slot))) return;
  const PosType own = postypes[i];
  const int own_id = ids[host_index[i]], listed = counts[i];
  const SiteRecord record = records[own_id < launch.ids ? own_id : 0];
  int count = 0;
  for (int shell = 0; shell < AMOEBA_SHELLS; ++shell) {
    for (int round = 0; round < listed; round += PICKERS) {
      const int k = round + picker;
      const uint entry = k < listed
                             ? words[ENTRIES_PER_WORD * word_of_atom(i, k / ENTRIES_PER_WORD, threads_per_atom, rows) +
                                     k % ENTRIES_PER_WORD]
                             : i;
      const int j = atom_of_entry(entry);
      const real r_squared = squared_distance(arm_between(own, postypes[j]));
      const real close = launch.shell_ends[SHELL_CLOSE], near = launch.shell_ends[SHELL_NEAR];
      const bool keeps = j != i && shell == (r_squared < close * close ? SHELL_CLOSE
                                             : r_squared < near * near ? SHELL_NEAR
                                                                       : SHELL_FAR);
      const int place = place_among_kept(keeps, &count);
      if (!keeps) continue;
      const uint relation = relation_of(entry >> SPECIAL_SHIFT, record, ids[host_index[j]], launch, records, relatives);
      sorted[(int64)i * launch.listed_room + place] = j | relation << RELATION_SHIFT;
    }
    if (picker == 0) ends[shell * launch.owned + i] = count;
  }
}

// Lists the neighbors within `near_cutoff`. Like LAMMPS's, the preconditioner keeps its pairs until the next rebuild,
// so `close` gets the whole first shell.
KERNEL pick_neighbors(const AmoebaLaunch launch, GLOBAL AmoebaProgress* progress, GLOBAL const uint* sorted,
                      GLOBAL const int* ends, GLOBAL const PosType* postypes, GLOBAL const int* packed_rows,
                      GLOBAL Neighbor* near, GLOBAL int* near_counts, GLOBAL Neighbor* close,
                      GLOBAL int* close_counts) {
  const int i = thread_index() / PICKERS, picker = thread_index() % PICKERS;
  if (i >= launch.owned || progress->is_halted) return;
  const PosType own = postypes[i];
  const int close_count = ends[SHELL_CLOSE * launch.owned + i], candidates = ends[SHELL_NEAR * launch.owned + i];
  const int64 first = (int64)i * launch.near_room;
  int count = 0;
  for (int round = 0; round < candidates; round += PICKERS) {
    const int k = round + picker;
    const uint entry = k < candidates ? sorted[(int64)i * launch.listed_room + k] : 0;
    const int j = index_in(entry);
    const Neighbor neighbor = {arm_between(own, postypes[j]), entry - j + packed_rows[j]};
    const bool keeps = k < candidates && squared_distance(neighbor.arm) <= launch.near_cutoff * launch.near_cutoff;
    const int place = place_among_kept(keeps, &count);
    if (keeps && place < launch.near_room) near[first + place] = neighbor;
    if (k < min(close_count, launch.near_room)) close[first + k] = neighbor;
  }
  if (picker != 0) return;
  near_counts[i] = min(count, launch.near_room), close_counts[i] = min(close_count, launch.near_room);
  if (max(count, close_count) > launch.near_room) atomic_max(&progress->longest, max(count, close_count));
}
