#pragma once

#include <cstdint>

#include "lib/forces/pair/pair_potential.h"

namespace mdaccel {

/// A potential's parameters as kernels/forces/pair/pair_parameters.h reads them.
struct PairParameterTable {
  PairParameterTable() = default;
  /// With `skips_idle_pairs`, pairs of types that do not interact are never looked up.
  PairParameterTable(const PairPotential& potential, const NumberFormat& format, bool skips_idle_pairs);

  KernelParams uniform;
  std::uint32_t varying_words = 0;
  int row_words = 1;
  KernelParams rows;
};

}  // namespace mdaccel
