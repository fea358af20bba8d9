// Joins each atom to its neighbors. The integers are the parents of forest.h, and the table has the atoms' IDs.
#include "kernels/output/structure/forest.h"
#include "kernels/output/structure/walk.h"

typedef NoParameters Parameters;
typedef int Scratch;

struct Visitor {
  GLOBAL const int *host_index, *ids;
  GLOBAL int* parents;
  int member;
};

DEVICE void visit(Visitor* visitor, const Neighbor neighbor) {
  visitor->member = join_trees(visitor->member, visitor->host_index[neighbor.index], visitor->ids, visitor->parents);
}

DEVICE void analyse(const NoParameters p, const Walk* walk, const Center center, const AnalysisArrays arrays,
                    LOCAL Scratch* scratch) {
  Visitor visitor = {walk->in.host_index, arrays.table, arrays.integers, center.host_index};
  walk_neighbors(walk, center, &visitor);
}
