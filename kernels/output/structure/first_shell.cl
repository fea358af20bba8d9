// Fills in the table for common_neighbors.cl, which is the integers.
#include "kernels/output/structure/walk.h"

typedef NoParameters Parameters;
typedef int Scratch;

struct Visitor {
  GLOBAL int* column;
  int atoms, count;
};

DEVICE void visit(Visitor* visitor, const Neighbor neighbor) {
  if (++visitor->count <= MOST_CNA_NEIGHBORS) visitor->column[(int64)visitor->count * visitor->atoms] = neighbor.index;
}

DEVICE void analyse(const NoParameters p, const Walk* walk, const Center center, const AnalysisArrays arrays,
                    LOCAL Scratch* scratch) {
  if (!center.exists) return;
  Visitor visitor = {arrays.integers + CNA_COUNTS + center.index, walk->launch.atoms, 0};
  walk_neighbors(walk, center, &visitor);
  visitor.column[0] = visitor.count;
  if (visitor.count > MOST_CNA_NEIGHBORS) atomic_add(arrays.integers + CROWDED_ATOMS, 1);
}
