// CHARMM's two ways to take the Lennard-Jones potential to 0.
#pragma once

#include "lib/pair_matrix.h"
#include "potentials/charmm_switch.h"

namespace mdaccel {

#include "potentials/lj_charmm.cl"
#include "potentials/lj_force_switch.cl"

struct LjCharmmPair {
  static constexpr const char* formula = "potentials/lj_charmm.cl";
  double cutoff, inner_cutoff, epsilon, sigma;

  Record record(const NumberFormat& format) const {
    return format.record<LjCharmmParameters>([&](auto& p) { fill(p, format); });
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
  static constexpr const char* formula = "potentials/lj_force_switch.cl";

  Record record(const NumberFormat& format) const {
    return format.record<LjForceSwitchParameters>([&](auto& p) {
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
