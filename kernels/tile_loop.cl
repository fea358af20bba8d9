// The pair loop over a cluster-pair list; see list_tiles.h. The formulas come before this file.
//
// A warp takes tiles of TILE_ATOMS atoms and TILE_SITES sites, and skips those with no pair in range. What it sums for
// either side is scattered, and pair_forces gathers it.
#include "kernels/lanes.h"
#include "kernels/pair_term.h"
#include "kernels/scatter.h"
#include "kernels/warp.h"

#define TILE_ATOMS (WARP_SIZE / TILE_SITES)
#define TILES (WARP_SIZE / TILE_ATOMS)
// The force, and perhaps a tally.
#define SHARE_COUNT (3 + (TALLIES_PER_ATOM ? TALLY_COUNT : 0))
#define FOR_EACH(k, count) _Pragma("unroll") for (int k = 0; k < (count); ++k)

typedef struct {
  GLOBAL int64 *forces, *tallies;
  GLOBAL int* faults;
} TileOutputs;

// Sums `shares` over the lanes whose indices differ in the bits from `low` to below `high`, and adds them to an atom's.
DEVICE void hand_over(const real* shares, const int low, const int high, const int atom, const bool is_wanted,
                      const ScatterFormat format, const TileOutputs out) {
  // Four lanes share the work, and each ends with one component of the force.
  const bool is_odd = lane_index() & low, is_upper = lane_index() & 2 * low;
  const real across = (is_odd ? shares[1] : shares[0]) + float_across(is_odd ? shares[0] : shares[1], low);
  const real along = shares[2] + float_across(shares[2], low);
  real force = (is_upper ? along : across) + float_across(is_upper ? across : along, 2 * low);
  for (int bit = 4 * low; bit < high; bit *= 2) force += float_across(force, bit);
  const int component = (lane_index() & (high - 1)) / low;
  bool fits = !is_wanted || component >= 3 || force == 0 || scatter(out.forces, format, component, atom, force);

  FOR_EACH(k, SHARE_COUNT - 3) {
    real tally = shares[3 + k];
    for (int bit = low; bit < high; bit *= 2) tally += float_across(tally, bit);
    if (is_wanted && component == 0) fits &= scatter(out.tallies, format, k, atom, tally / 2);
  }
  if (!fits) raise_fault(out.faults, FAULT_FORCE_TOO_LARGE);
}

KERNEL tile_forces(const PairLaunch launch, const TileLaunch tiling, const ScatterFormat format,
                   const PairRecord uniform, GLOBAL const Site* sites, GLOBAL const uint2* items,
                   GLOBAL const int* counts, GLOBAL const VaryingWords* parameters, GLOBAL const real* charges,
                   GLOBAL int64* forces, GLOBAL int64* atom_tallies, GLOBAL accum* block_tallies,
                   GLOBAL const int* halts, GLOBAL int* faults) {
  const int group = warp_index() / tiling.warps_per_list, first_atom = group * WARP_SIZE + lane_index() % TILE_ATOMS;
  accum totals[TOTAL_COUNT] = {0, 0, 0, 0, 0, 0, 0, 0};
  if (group * WARP_SIZE < launch.atoms && !(halts && halts[tiling.slot])) {
    const PairInputs in = {sites, 0, 0, parameters, 0, 0, faults, charges, 0};
    const TileOutputs out = {forces, atom_tallies, faults};
    PairEnd centers[TILES];
    real own[TILES][SHARE_COUNT];
    FOR_EACH(tile, TILES) {
      centers[tile] = pair_end(min(first_atom + tile * TILE_ATOMS, launch.atoms - 1), in);
      FOR_EACH(k, SHARE_COUNT) own[tile][k] = 0;
    }
    GLOBAL const uint2* list = items + (int64)group * launch.rows + lane_index() / TILE_ATOMS;
    const int stride = tiling.warps_per_list * TILE_SITES;
    int place = warp_index() % tiling.warps_per_list * TILE_SITES;
    const int last = max(counts[2 * group + 1] - TILE_SITES, 0);
    uint2 next = list[min(place, last)];

#pragma unroll 1
    for (int ghost = 0; ghost < 2; ++ghost) {
      real tally[TOTAL_COUNT] = {0, 0, 0, 0, 0, 0, 0, 0};
      for (const int end = counts[2 * group + ghost]; place < end; place += stride) {
        const uint atoms = next.x >> lane_index() % TILE_ATOMS;
        Weights weights = weights_of(next.y >> SPECIAL_SHIFT, launch);
        // Or the compiler would work them out again for each tile.
        asm volatile("" : "+f"(weights.main), "+f"(weights.coulomb));
        const int j = next.y & ((1u << SPECIAL_SHIFT) - 1);
        next = list[min(place + stride, last)];
        const PairEnd neighbor = pair_end(j, in);
        real other[SHARE_COUNT];
        FOR_EACH(k, SHARE_COUNT) other[k] = 0;
        // These loads overlap, which they would not behind the branches.
        PairRecord records[TILES];
        FOR_EACH(tile, TILES) records[tile] = record_for(centers[tile], neighbor, uniform, in, launch);
        FOR_EACH(tile, TILES) {
          const bool is_listed = atoms >> tile * TILE_ATOMS & 1;
          if (lanes_where(is_listed) == 0) continue;
          if (lanes_where(is_listed & (squared_distance(separation(centers[tile].site, neighbor.site)) <
                                       tiling.reach_squared)) == 0)
            continue;
          const PairResult pair = pair_between(centers[tile], neighbor, is_listed, weights, records[tile], in);
          own[tile][0] += pair.force.x, own[tile][1] += pair.force.y, own[tile][2] += pair.force.z;
          other[0] -= pair.force.x, other[1] -= pair.force.y, other[2] -= pair.force.z;
          add_to_tally(tally, pair);
#if TALLIES_PER_ATOM
          real each[TOTAL_COUNT] = {0, 0, 0, 0, 0, 0, 0, 0};
          add_to_tally(each, pair);
          each[0] += each[TALLY_COUNT];
          FOR_EACH(k, TALLY_COUNT) own[tile][3 + k] += each[k], other[3 + k] += each[k];
#endif
        }
        if (!ghost) hand_over(other, 1, TILE_ATOMS, j, true, format, out);
      }
      // A pair with a ghost is met from both sides.
      FOR_EACH(k, TOTAL_COUNT) totals[k] += ghost ? tally[k] / 2 : tally[k];
    }
    FOR_EACH(tile, TILES) {
      const int atom = first_atom + tile * TILE_ATOMS;
      hand_over(own[tile], TILE_ATOMS, WARP_SIZE, atom, atom < launch.atoms, format, out);
    }
  }

#if TALLIES
  LOCAL_ARRAY accum scratch[BLOCK_SIZE];
  store_block_results(totals, TOTAL_COUNT, 0, block_tallies, scratch);
#endif
}
