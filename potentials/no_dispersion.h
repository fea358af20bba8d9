#pragma once

#include "lib/pair_matrix.h"

namespace mdaccel {

#include "potentials/no_dispersion.cl"

struct NoDispersion {
  static constexpr const char* formula = "potentials/no_dispersion.cl";
  /// Displaced charges interact only while their atoms are this near.
  double cutoff;

  Record record(const NumberFormat& format) const {
    return format.record<NoDispersionParameters>([&](auto& p) { p.cutoff_squared = format.squared(cutoff); });
  }
};

}  // namespace mdaccel
