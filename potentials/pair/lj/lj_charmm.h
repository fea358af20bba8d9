// CHARMM's two ways to take the Lennard-Jones potential to 0.
#pragma once

#include "lib/forces/pair/pair_matrix.h"
#include "potentials/pair/lj/charmm_switch.h"

namespace mdaccel {

#include "potentials/pair/lj/lj_charmm.cl"
#include "potentials/pair/lj/lj_force_switch.cl"

struct LjCharmmPair {
  static constexpr const char* formula = "potentials/pair/lj/lj_charmm.cl";
  double cutoff, inner_cutoff, epsilon, sigma;

  KernelParams params(const NumberFormat& format) const {
    return format.params<LjCharmmParameters>([&](auto& p) { fill(p, format); });
  }

  template <typename Parameters>
  void fill(Parameters& p, const NumberFormat& format) const {
    p.cutoff_squared = format.squared(cutoff);
    p.sigma_squared = format.squared(sigma);
    p.four_epsilon = 4 * epsilon;
    store_switch(inner_cutoff, cutoff, format, p.taper);
  }
};

struct LjForceSwitchPair : LjCharmmPair {
  static constexpr const char* formula = "potentials/pair/lj/lj_force_switch.cl";

  KernelParams params(const NumberFormat& format) const {
    return format.params<LjForceSwitchParameters>([&](auto& p) {
      fill(p, format);
      p.cubed_ratio = cutoff > 0 ? std::pow(inner_cutoff / cutoff, 3) : 0;
    });
  }

  /// What the energy is less than the plain one, inside the inner cutoff.
  double energy_shift() const {
    const double sixth = std::pow(sigma * sigma / (cutoff * inner_cutoff), 3);
    return 4 * epsilon * sixth * (sixth - 1);
  }
};

}  // namespace mdaccel
