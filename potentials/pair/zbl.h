#pragma once

#include "lib/forces/pair/pair_matrix.h"
#include "potentials/pair/zbl_screening.h"

namespace mdaccel {

#include "potentials/pair/zbl.cl"

/// Holds the coefficients of zbl.cl for one pair of types, in the host's units.
struct ZblPair {
  static constexpr const char* formula = "potentials/pair/zbl.cl";
  double cutoff, inner, cubic, quartic, offset;
  ZblScreening nuclei;

  KernelParams params(const NumberFormat& format) const {
    return format.params<ZblParameters>([&](auto& p) {
      p.cutoff_squared = format.squared(cutoff);
      p.inner = inner / format.length_unit;
      p.cubic = cubic * std::pow(format.length_unit, 3);
      p.quartic = quartic * std::pow(format.length_unit, 4);
      p.offset = offset;
      nuclei.store(format, p.nuclei);
    });
  }
};

}  // namespace mdaccel
