#pragma once

#include "lib/pair_matrix.h"

namespace mdaccel {

#include "potentials/lj_cut.cl"

struct LjCutPair : LennardJonesPair {
  static constexpr const char* formula = "potentials/lj_cut.cl";

  Record record(const NumberFormat& format) const {
    return format.record<LjCutParameters>([&](auto& p) {
      p.cutoff_squared = format.squared(cutoff);
      p.sigma_squared = format.squared(sigma);
      p.four_epsilon = 4 * epsilon;
      p.energy_shift = energy_shift;
    });
  }
};

}  // namespace mdaccel
