// The Coulomb terms, each of which goes with any pair formula; see lib/charged_potential.h.
#pragma once

#include "lib/charged_potential.h"
#include "potentials/charmm_switch.h"

namespace mdaccel {

#include "potentials/coulomb/ewald.cl"
#include "potentials/coulomb/screened.cl"
#include "potentials/coulomb/shifted_force.cl"
#include "potentials/coulomb/switched.cl"

struct ScreenedCoulomb {
  static constexpr const char* formula = "potentials/coulomb/screened.cl";
  double cutoff, scale, kappa;

  Record record(const NumberFormat& format) const {
    return format.record<ScreenedParameters>([&](auto& p) {
      p.cutoff_squared = format.squared(cutoff);
      p.scale = scale;
      p.kappa = kappa * format.length_unit;
    });
  }
};

struct SwitchedCoulomb {
  static constexpr const char* formula = "potentials/coulomb/switched.cl";
  double cutoff, inner_cutoff;

  Record record(const NumberFormat& format) const {
    return format.record<SwitchedParameters>([&](auto& p) {
      p.cutoff_squared = format.squared(cutoff);
      store_switch(inner_cutoff, cutoff, format, p.taper);
    });
  }
};

struct EwaldCoulomb {
  static constexpr const char* formula = "potentials/coulomb/ewald.cl";
  double cutoff, scale, splitting;

  Record record(const NumberFormat& format) const {
    return format.record<EwaldParameters>([&](auto& p) {
      p.cutoff_squared = format.squared(cutoff);
      p.scale = scale;
      p.g = splitting * format.length_unit;
    });
  }
};

struct ShiftedForceCoulomb {
  static constexpr const char* formula = "potentials/coulomb/shifted_force.cl";
  double cutoff, alpha, energy_shift, force_shift;

  double self_energy() const { return -energy_shift / 2 - alpha / std::sqrt(M_PI); }

  Record record(const NumberFormat& format) const {
    return format.record<ShiftedForceParameters>([&](auto& p) {
      p.cutoff_squared = format.squared(cutoff);
      p.alpha = alpha * format.length_unit;
      p.energy_shift = energy_shift * format.length_unit;
      p.force_shift = force_shift * format.length_unit * format.length_unit;
    });
  }
};

}  // namespace mdaccel
