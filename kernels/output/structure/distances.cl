// Counts pairs by their distance. The table is a matrix over the types with each pair's histogram, or -1 for none.
#include "kernels/output/structure/counts.h"

struct Visitor {
  Counter counter;
  GLOBAL const int* histogram_of_type;
  real bins_per_length;
};

DEVICE void visit(Visitor* visitor, const Neighbor neighbor) {
  const int histogram = visitor->histogram_of_type[neighbor.type];
  const int bin = (int)(sqrt(neighbor.distance_squared) * visitor->bins_per_length);
  if (histogram >= 0 && bin < visitor->counter.bins) count_in_bin(visitor->counter, histogram, bin);
}

DEVICE void analyse(const NeighborHistograms p, const Walk* walk, const Center center, const AnalysisArrays arrays,
                    LOCAL Scratch* scratch) {
  Visitor visitor;
  visitor.counter = start_counting(p, walk, center, arrays, scratch);
  visitor.histogram_of_type = arrays.table + type_of(center.postype) * walk->launch.types;
  visitor.bins_per_length = p.bins_per_unit;
  walk_neighbors(walk, center, &visitor);
  finish_counting(visitor.counter);
}
