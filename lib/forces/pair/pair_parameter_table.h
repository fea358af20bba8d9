#pragma once

#include <cstdint>

#include "lib/forces/pair/pair_potential.h"

namespace mdaccel {

/// Says whether a potential's parameters stay as they are during a run.
enum class ParameterLife { fixed, changing };

/// Holds a potential's parameters as kernels/forces/pair/pair_parameters.h reads them. A word is one real.
struct PairParameterTable {
  /// Splits the parameters into uniform and varying words. `skips_idle_pairs` promises that pairs of types that do not
  /// interact are never looked up. Changing parameters all count as varying, so that new values need neither another
  /// kernel nor other arguments.
  PairParameterTable(const PairPotential& potential, const NumberFormat& format, bool skips_idle_pairs,
                     ParameterLife life);

  /// These are one pair's parameters, from which the kernel takes the words that do not vary.
  KernelParams uniform;
  /// This has a bit for each word that differs between pairs of types.
  std::uint32_t varying_words = 0;
  int row_words = 1;
  /// This holds the varying words of each ordered pair of types, padded to `row_words`, a power of two.
  KernelParams rows;
};

}  // namespace mdaccel
