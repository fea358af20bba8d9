#pragma once

#include "lib/pair_matrix.h"
#include "potentials/screened_nuclei.h"

namespace mdaccel {

#include "potentials/zbl.cl"

struct ZblPair {
  static constexpr const char* formula = "potentials/zbl.cl";
  double cutoff, inner, cubic, quartic, offset;
  ScreenedNuclei nuclei;

  Record record(const NumberFormat& format) const {
    return format.record<ZblParameters>([&](auto& p) {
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
