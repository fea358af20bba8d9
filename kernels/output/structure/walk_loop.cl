// Runs an analysis on each owned atom. The file before this one defines
//   Parameters   the struct that the host passes on to it
//   Scratch      the local memory that it needs
//   analyse      which every thread calls, so that it may have barriers
#include "kernels/output/structure/walk.h"

// `listed_postypes` has the positions that decide which pairs LAMMPS's list holds. Arrays that a walk does not need are
// null.
KERNEL analyse_neighbors(const Parameters p, const WalkLaunch launch, const ListSettings settings, const BinLayout grid,
                         GLOBAL const PosType* postypes, GLOBAL const uint4* list, GLOBAL const int* counts,
                         GLOBAL const coord3* xhold, GLOBAL const PosType* listed_postypes,
                         GLOBAL const int* bin_starts, GLOBAL const Bin* true_bins, GLOBAL const real* cutoffs_squared,
                         GLOBAL const int* host_index, GLOBAL const int* rules, GLOBAL const int* groups,
                         GLOBAL const int* molecules, GLOBAL const int* packed_ids, GLOBAL const int* special_counts,
                         GLOBAL const int* special_ids, GLOBAL const int* table, GLOBAL const accum* numbers,
                         GLOBAL int* integers, GLOBAL accum* results, GLOBAL const Status* status) {
  LOCAL_ARRAY Scratch scratch[1];
  const Walk walk = {
      launch,
      settings,
      grid,
      {listed_postypes, cutoffs_squared, host_index, rules, groups, molecules, packed_ids, special_counts, special_ids},
      postypes,
      list,
      counts,
      xhold,
      bin_starts,
      true_bins};
  Center center;
  center.index = min(thread_index() / THREADS_PER_ATOM, launch.atoms - 1);
  center.lane = thread_index() % THREADS_PER_ATOM;
  center.host_index = host_index[center.index];
  center.postype = postypes[center.index];
  center.exists = thread_index() / THREADS_PER_ATOM < launch.atoms && !is_halted(status, launch.slot);
  center.is_selected =
      center.exists && (launch.center_groups == 0 || (groups[center.host_index] & launch.center_groups) != 0);
  const AnalysisArrays arrays = {table, numbers, integers, results};
  analyse(p, &walk, center, arrays, scratch);
}
