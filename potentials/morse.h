#pragma once

#include "lib/pair_matrix.h"

namespace mdaccel {

#include "potentials/morse.cl"

struct MorsePair {
  static constexpr const char* formula = "potentials/morse.cl";
  double cutoff, depth, stiffness, r0, energy_shift;

  Record record(const NumberFormat& format) const {
    return format.record<MorseParameters>([&](auto& p) {
      p.cutoff_squared = format.squared(cutoff);
      p.depth = depth;
      p.stiffness = stiffness * format.length_unit;
      p.r0 = r0 / format.length_unit;
      p.energy_shift = energy_shift;
    });
  }
};

}  // namespace mdaccel
