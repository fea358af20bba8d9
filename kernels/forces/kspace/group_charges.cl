// Sorts the charges out for the k-space interaction between two groups.
#include "kernels/core/lanes.h"
#include "kernels/forces/group_records.h"

// Copies each owned atom's packed charge into the sets that it belongs to, and 0 into the others. `block_sums` gets the
// sets' CHARGE_MOMENTS, with z in length units.
KERNEL select_charges(const int atoms, const GroupPair chosen, GLOBAL const coord3* positions,
                      GLOBAL const int* host_index, GLOBAL const int* groups, GLOBAL const real* charges,
                      GLOBAL real* of_first, GLOBAL real* of_second, GLOBAL real* of_both, GLOBAL accum* block_sums) {
  LOCAL_ARRAY accum scratch[BLOCK_SIZE];
  accum moments[CHARGE_MOMENTS] = {0, 0, 0, 0, 0, 0, 0, 0, 0};
  const int i = thread_index();
  if (i < atoms) {
    const int own_groups = groups[host_index[i]];
    const bool is_first = (own_groups & chosen.first) != 0, is_second = (own_groups & chosen.second) != 0;
    const real charge = charges[i];
    const real q[CHARGE_SETS] = {is_first ? charge : 0, is_second ? charge : 0, is_first && is_second ? charge : 0};
    const accum z = to_length(positions[i].z) * (1 / LENGTH_UNIT);
    of_first[i] = q[0], of_second[i] = q[1], of_both[i] = q[2];
#pragma unroll
    for (int set = 0; set < CHARGE_SETS; ++set)
      moments[3 * set] = q[set], moments[3 * set + 1] = q[set] * z, moments[3 * set + 2] = q[set] * z * z;
  }
  store_block_results(moments, CHARGE_MOMENTS, 0, block_sums, scratch);
}
