// Gives each cluster the lowest ID of its atoms. All arrays are in the host's order. For a root, `drops` says by how
// much a lower ID on another rank undercuts its own. It is null on one rank, and so are the labels.
#include "kernels/core/status.h"
#include "kernels/output/structure/forest.h"

// Stores the label of each owned atom, which is 0 outside the group.
KERNEL label_clusters(const int atoms, const int group_bits, GLOBAL const int* groups, GLOBAL const int* ids,
                      GLOBAL int* parents, GLOBAL const int* drops, GLOBAL int* labels, GLOBAL accum* results,
                      GLOBAL const Status* status, const int slot) {
  const int i = thread_index();
  if (i >= atoms || is_halted(status, slot)) return;
  const int root = root_of(i, parents);
  const int label = group_bits == 0 || (groups[i] & group_bits) != 0 ? ids[root] - (drops ? drops[root] : 0) : 0;
  results[i] = label;
  if (labels) labels[i] = label;
}

// Lowers the labels of clusters to those that the owners of their remote ghosts have found. If that changes any, the
// entry after the last drop is set.
KERNEL take_remote_labels(const int owned, const int total, GLOBAL const int* ids, GLOBAL int* parents,
                          GLOBAL const int* labels, GLOBAL int* drops) {
  const int i = owned + thread_index();
  if (i >= total || labels[i] == 0) return;
  const int root = root_of(i, parents), drop = ids[root] - labels[i];
  if (atomic_max(drops + root, drop) < drop) atomic_max(drops + total, 1);
}
