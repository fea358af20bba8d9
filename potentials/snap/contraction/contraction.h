#pragma once

#include <vector>

#include "potentials/snap/model.h"

namespace mdaccel {

/// Lists the products of rows that the kernels must take for a model, and deals them out to an atom's threads; see
/// coupling.cl. Products that a symmetry makes equal are taken once, and those without weight not at all.
struct Contraction {
  /// Describes one launch, which has the code of only some sections.
  struct Pass {
    std::vector<int> sections;
    /// This is that of all their m, or SNAP_NONE if they have both.
    int parity = SNAP_NONE;
    /// These say whether the pass begins and ends the sums of its parity.
    bool is_first = true, is_last = true;
    int first_task = 0, tasks = 0;
  };

  /// Plans the adjoint, with each of its rows cut into so many `shares`. The sections of a pass, when unrolled, have
  /// about `most_code` instructions or fewer.
  static Contraction for_adjoint(const SnapModel& model, int shares, int most_code);
  /// Plans the bispectrum in the same way.
  static Contraction for_bispectrum(const SnapDescriptor& descriptor, int most_code);

  std::vector<Pass> passes;
  std::vector<SnapSection> sections;
  std::vector<double> coefficients;
  std::vector<SnapTask> tasks;
  std::vector<SnapItem> items;
  /// These two have a number for each item and each j of its parity, from the largest down. The adjoint of a linear
  /// model has all its weights once for each element.
  std::vector<double> weights;
  std::vector<int> components;
};

}  // namespace mdaccel
