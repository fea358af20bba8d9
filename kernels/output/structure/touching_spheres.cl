// Counts the neighbors that are no further from an atom than the sum of their radii. The numbers are the radii, in the
// host's order, and the parameter turns them into units of LENGTH_UNIT.
#include "kernels/core/lanes.h"
#include "kernels/output/structure/walk.h"

typedef Scale Parameters;
typedef struct {
  accum sums[BLOCK_SIZE];
} Scratch;

struct Visitor {
  GLOBAL const PosType* postypes;
  GLOBAL const int* host_index;
  GLOBAL const accum* radii;
  PosType postype;
  accum radius, scale;
  int count;
};

DEVICE void visit(Visitor* visitor, const Neighbor neighbor) {
  const accum reach = visitor->scale * (visitor->radius + visitor->radii[visitor->host_index[neighbor.index]]);
  const accum lost = lost_square(visitor->postype, visitor->postypes[neighbor.index], neighbor.distance_squared);
  visitor->count += neighbor.distance_squared + lost <= reach * reach;
}

DEVICE void analyse(const Scale p, const Walk* walk, const Center center, const AnalysisArrays arrays,
                    LOCAL Scratch* scratch) {
  Visitor visitor = {walk->postypes,
                     walk->in.host_index,
                     arrays.numbers,
                     center.postype,
                     arrays.numbers[center.host_index],
                     p.factor,
                     0};
  walk_neighbors(walk, center, &visitor);
  const accum count = lane_sum(visitor.count, THREADS_PER_ATOM, scratch->sums);
  if (center.exists && center.lane == 0) arrays.results[center.host_index] = count;
}
