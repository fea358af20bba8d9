#pragma once

#include "lib/forces/pair/pair_matrix.h"

namespace mdaccel {

#include "potentials/manybody/stillinger_weber.cl"

/// The three-body part is in potentials/manybody/bond_angle.h.
struct StillingerWeberPair {
  static constexpr const char* formula = "potentials/manybody/stillinger_weber.cl";
  double cutoff, sigma, range, repulsion, attraction, repulsion_power, attraction_power;

  KernelParams params(const NumberFormat& format) const {
    return format.params<StillingerWeberParameters>([&](auto& p) {
      p.cutoff_squared = format.squared(cutoff);
      p.sigma = sigma / format.length_unit;
      p.range = range / format.length_unit;
      p.repulsion = repulsion;
      p.attraction = attraction;
      p.p = repulsion_power;
      p.q = attraction_power;
    });
  }
};

}  // namespace mdaccel
