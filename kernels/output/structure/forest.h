// A forest over the owned atoms and remote ghosts, in the host's order, whose trees are the clusters (union-find). An
// atom's parent has a lower ID, and a root has the parent -1. The shape of a tree depends on timing, but not its root.
#pragma once

#include "kernels/core/prelude.h"

// Returns the root of an atom's tree, or what was its root a moment ago. It shortens the path on its way, which is safe
// since an ancestor stays one.
DEVICE int root_of(int atom, GLOBAL volatile int* parents) {
  for (int parent = parents[atom]; parent >= 0;) {
    const int grandparent = parents[parent];
    if (grandparent >= 0) parents[atom] = grandparent;
    atom = parent, parent = grandparent;
  }
  return atom;
}

// Joins the trees of two atoms, and returns a member of the result that is near its root.
DEVICE int join_trees(int a, int b, GLOBAL const int* ids, GLOBAL int* parents) {
  for (;;) {
    a = root_of(a, parents), b = root_of(b, parents);
    if (a == b) return a;
    const bool a_is_lower = ids[a] < ids[b] || (ids[a] == ids[b] && a < b);
    const int lower = a_is_lower ? a : b, higher = a_is_lower ? b : a;
    const int parent = atomic_cmpxchg(parents + higher, -1, lower);
    if (parent < 0) return lower;
    a = lower, b = parent;
  }
}
