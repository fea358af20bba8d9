#pragma once

#include "lib/forces/pair/pair_matrix.h"

namespace mdaccel {

#include "potentials/manybody/stillinger_weber.cl"

/// Holds the coefficients of stillinger_weber.cl for one pair of types, in the host's units. The three-body part is in
/// potentials/manybody/bond_angle.h.
struct StillingerWeberPair {
  static constexpr const char* formula = "potentials/manybody/stillinger_weber.cl";
  double cutoff, sigma, a_sigma, AB_epsilon, A_epsilon, power_p, power_q;

  KernelParams params(const NumberFormat& format) const {
    return format.params<StillingerWeberParameters>([&](auto& p) {
      p.cutoff_squared = format.squared(cutoff);
      p.sigma = sigma / format.length_unit;
      p.a_sigma = a_sigma / format.length_unit;
      p.AB_epsilon = AB_epsilon;
      p.A_epsilon = A_epsilon;
      p.p = power_p;
      p.q = power_q;
    });
  }
};

}  // namespace mdaccel
