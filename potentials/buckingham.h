#pragma once

#include "lib/pair_matrix.h"

namespace mdaccel {

#include "potentials/buckingham.cl"

struct BuckinghamPair {
  static constexpr const char* formula = "potentials/buckingham.cl";
  double cutoff, a, inverse_rho, c, energy_shift;

  Record record(const NumberFormat& format) const {
    return format.record<BuckinghamParameters>([&](auto& p) {
      p.cutoff_squared = format.squared(cutoff);
      p.a = a;
      p.inverse_rho = inverse_rho * format.length_unit;
      p.c = c / std::pow(format.length_unit, 6);
      p.energy_shift = energy_shift;
    });
  }
};

}  // namespace mdaccel
