#pragma once

#include <cstdint>

#include "lib/forces/pair/pair_potential.h"

namespace mdaccel {

/// Holds a potential's parameters as kernels/forces/pair/pair_parameters.h reads them. A word is one real.
struct PairParameterTable {
  PairParameterTable() = default;
  /// Splits the parameters into uniform and varying words. `skips_idle_pairs` promises that pairs of types that do not
  /// interact are never looked up.
  PairParameterTable(const PairPotential& potential, const NumberFormat& format, bool skips_idle_pairs);

  /// These are one pair's parameters, from which the kernel takes the words that do not vary.
  KernelParams uniform;
  /// This has a bit for each word that differs between pairs of types.
  std::uint32_t varying_words = 0;
  int row_words = 1;
  /// This holds the varying words of each ordered pair of types, padded to `row_words`, a power of two.
  KernelParams rows;
};

}  // namespace mdaccel
