#pragma once

#include "lib/forces/pair/charged_potential.h"
#include "potentials/pair/lj/charmm_switch.h"

namespace mdaccel {

#include "potentials/coulomb/switched.cl"

/// Holds the two cutoffs of switched.cl, in the host's length units.
struct SwitchedCoulomb {
  static constexpr const char* formula = "potentials/coulomb/switched.cl";
  double cutoff, inner_cutoff;

  KernelParams params(const NumberFormat& format) const {
    return format.params<SwitchedParameters>([&](auto& p) {
      p.cutoff_squared = format.squared(cutoff);
      store_switch(inner_cutoff, cutoff, format, p.taper);
    });
  }
};

}  // namespace mdaccel
