#pragma once

#include "lib/pair_matrix.h"

namespace mdaccel {

#include "potentials/lj_class2.cl"

struct LjClass2Pair : LennardJonesPair {
  static constexpr const char* formula = "potentials/lj_class2.cl";

  Record record(const NumberFormat& format) const {
    return format.record<LjClass2Parameters>([&](auto& p) {
      p.cutoff_squared = format.squared(cutoff);
      p.sigma = sigma / format.length_unit;
      p.epsilon = epsilon;
      p.energy_shift = energy_shift;
    });
  }
};

}  // namespace mdaccel
