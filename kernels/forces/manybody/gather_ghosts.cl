// Hands what was scattered to the host's ghosts back to the host: for each, in its order, a force and a tally.
#include "kernels/forces/manybody/scatter.h"

// Moves each ghost's fixed-point sums into its row of GHOST_ROW accums, and clears them. `tallies` may be null.
KERNEL gather_ghosts(const int owned, const ScatterFormat format, GLOBAL const int* host_index, GLOBAL int64* forces,
                     GLOBAL int64* tallies, GLOBAL accum* rows) {
  const int i = owned + thread_index();
  if (i >= format.atoms) return;
  GLOBAL accum* row = rows + (int64)(host_index[i] - owned) * GHOST_ROW;
  for (int k = 0; k < 3; ++k) row[k] = gather(forces, format, k, i) * (1 / LENGTH_UNIT);
  for (int k = 0; k < TALLY_COUNT; ++k) row[3 + k] = tallies ? gather(tallies, format, k, i) : 0;
  clear_sums(forces, format, 3, i);
  if (tallies) clear_sums(tallies, format, TALLY_COUNT, i);
}
