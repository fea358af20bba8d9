#pragma once

#include "lib/forces/pair/pair_matrix.h"

namespace mdaccel {

#include "potentials/pair/lj/lj_cut.cl"

/// Holds the coefficients of lj_cut.cl for one pair of types, in the host's units.
struct LjCutPair : LennardJonesPair {
  static constexpr const char* formula = "potentials/pair/lj/lj_cut.cl";

  KernelParams params(const NumberFormat& format) const {
    return format.params<LjCutParameters>([&](auto& p) {
      p.cutoff_squared = format.squared(cutoff);
      p.sigma_squared = format.squared(sigma);
      p.four_epsilon = 4 * epsilon;
      p.energy_shift = energy_shift;
    });
  }
};

}  // namespace mdaccel
