// CHARMM's two ways to take the Lennard-Jones potential to 0.
#pragma once

#include "lib/forces/pair/pair_matrix.h"
#include "potentials/pair/lj/charmm_switch.h"

namespace mdaccel {

#include "potentials/pair/lj/lj_charmm.cl"
#include "potentials/pair/lj/lj_force_switch.cl"

/// Holds the coefficients of lj_charmm.cl, which switches the energy, for one pair of types in the host's units.
struct LjCharmmPair {
  static constexpr const char* formula = "potentials/pair/lj/lj_charmm.cl";
  double cutoff, inner_cutoff, epsilon, sigma;

  KernelParams params(const NumberFormat& format) const {
    return format.params<LjCharmmParameters>([&](auto& p) { fill(p, format); });
  }

  /// Fills the members that both kinds of switch have.
  template <typename Parameters>
  void fill(Parameters& p, const NumberFormat& format) const {
    p.cutoff_squared = format.squared(cutoff);
    p.sigma_squared = format.squared(sigma);
    p.four_epsilon = 4 * epsilon;
    store_switch(inner_cutoff, cutoff, format, p.taper);
  }
};

/// Holds the coefficients of lj_force_switch.cl, which switches the force.
struct LjForceSwitchPair : LjCharmmPair {
  static constexpr const char* formula = "potentials/pair/lj/lj_force_switch.cl";

  KernelParams params(const NumberFormat& format) const {
    return format.params<LjForceSwitchParameters>([&](auto& p) {
      fill(p, format);
      p.cubed_ratio = cutoff > 0 ? std::pow(inner_cutoff / cutoff, 3) : 0;
    });
  }

  /// Returns by how much the energy lies below the plain one, inside the inner cutoff.
  double energy_shift() const {
    const double sixth = std::pow(sigma * sigma / (cutoff * inner_cutoff), 3);
    return 4 * epsilon * sixth * (sixth - 1);
  }
};

}  // namespace mdaccel
