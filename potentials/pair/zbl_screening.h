#pragma once

#include <array>

#include "lib/core/number_format.h"

namespace mdaccel {

#include "potentials/pair/zbl_screening.cl"

/// Holds the four terms of zbl_screening.cl in the host's units.
struct ZblScreening {
  /// The strengths are in energy times length, and the decays in inverse length.
  std::array<double, 4> strength;
  std::array<double, 4> decay;

  /// Fills the kernel's Screening.
  template <typename Parameters>
  void store(const NumberFormat& format, Parameters& p) const {
    for (int k = 0; k < 4; ++k) {
      p.strength[k] = strength[k] / format.length_unit;
      p.decay[k] = decay[k] * format.length_unit;
    }
  }
};

}  // namespace mdaccel
