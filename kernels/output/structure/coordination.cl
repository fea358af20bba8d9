// Counts each atom's neighbors in COLUMNS ranges of types, which are the table. The numbers are the rows that an
// BondAlignment compares, in the host's order.
#include "kernels/core/lanes.h"
#include "kernels/output/structure/walk.h"

typedef BondAlignment Parameters;
typedef struct {
  accum sums[BLOCK_SIZE];
} Scratch;

struct Visitor {
  BondAlignment p;
  GLOBAL const TypeSpan* ranges;
  GLOBAL const int* host_index;
  GLOBAL const accum* rows;
  int center_row;
  int counts[COLUMNS];
};

DEVICE bool is_aligned(const Visitor* visitor, const int j) {
  GLOBAL const accum* own = visitor->rows + (int64)visitor->center_row * visitor->p.width + visitor->p.first;
  GLOBAL const accum* other = visitor->rows + (int64)visitor->host_index[j] * visitor->p.width + visitor->p.first;
  accum overlap = 0;
  for (int k = 0; k < visitor->p.components; ++k) overlap += own[k] * other[k];
  return overlap > visitor->p.threshold;
}

DEVICE void visit(Visitor* visitor, const Neighbor neighbor) {
  if (visitor->p.components > 0 && !is_aligned(visitor, neighbor.index)) return;
#pragma unroll
  for (int k = 0; k < COLUMNS; ++k)
    visitor->counts[k] += neighbor.type >= visitor->ranges[k].first && neighbor.type <= visitor->ranges[k].last;
}

DEVICE void analyse(const BondAlignment p, const Walk* walk, const Center center, const AnalysisArrays arrays,
                    LOCAL Scratch* scratch) {
  Visitor visitor;
  visitor.p = p, visitor.ranges = (GLOBAL const TypeSpan*)arrays.table;
  visitor.host_index = walk->in.host_index, visitor.rows = arrays.numbers, visitor.center_row = center.host_index;
#pragma unroll
  for (int k = 0; k < COLUMNS; ++k) visitor.counts[k] = 0;
  walk_neighbors(walk, center, &visitor);
#pragma unroll
  for (int k = 0; k < COLUMNS; ++k) {
    const accum count = lane_sum(visitor.counts[k], THREADS_PER_ATOM, scratch->sums);
    if (center.exists && center.lane == 0) arrays.results[(int64)center.host_index * COLUMNS + k] = count;
  }
}
