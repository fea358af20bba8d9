// Small formulas for boxes that change.
#pragma once

#include "lib/core/tensors.h"
#include "mdaccel/box.h"

namespace mdaccel {

/// Returns the matrix h whose columns are the box's edges.
inline BoxMatrix edges_of(const Box& box) {
  return {box.high[0] - box.low[0], box.high[1] - box.low[1], box.high[2] - box.low[2], box.xy, box.xz, box.yz};
}

/// Turns a matrix that acts on fractional coordinates into one that acts on distances from the box's low corner. The
/// result is per_edge h^-1.
inline BoxMatrix per_length(const BoxMatrix& per_edge, const Box& box) {
  const BoxMatrix edges = edges_of(box);
  const double xx = per_edge[0] / edges[0];
  const double yy = per_edge[1] / edges[1];
  const double xy = (per_edge[3] - xx * box.xy) / edges[1];
  return {xx,
          yy,
          per_edge[2] / edges[2],
          xy,
          (per_edge[4] - xx * box.xz - xy * box.yz) / edges[2],
          (per_edge[5] - yy * box.yz) / edges[2]};
}

/// Returns the matrix by which distances from the low corner grow when the box changes.
inline BoxMatrix strain_between(const Box& from, const Box& to) {
  BoxMatrix growth = edges_of(to);
  const BoxMatrix old_edges = edges_of(from);
  for (int k = 0; k < 6; ++k) growth[k] -= old_edges[k];
  return per_length(growth, from);
}

/// Compares the bounds and the tilts, but not the periodicity.
inline bool operator==(const Box& a, const Box& b) {
  return a.low == b.low && a.high == b.high && a.xy == b.xy && a.xz == b.xz && a.yz == b.yz;
}

}  // namespace mdaccel
