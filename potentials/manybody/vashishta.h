#pragma once

#include "lib/forces/pair/pair_matrix.h"

namespace mdaccel {

#include "potentials/manybody/vashishta.cl"

/// The three-body part is in potentials/manybody/bond_angle.h.
struct VashishtaPair {
  static constexpr const char* formula = "potentials/manybody/vashishta.cl";
  double cutoff, steric, eta, coulomb, coulomb_decay, dipole, dipole_decay, dispersion, end_slope, offset;

  KernelParams params(const NumberFormat& format) const {
    const double unit = format.length_unit;
    return format.params<VashishtaParameters>([&](auto& p) {
      p.cutoff_squared = format.squared(cutoff);
      p.steric = steric / std::pow(unit, eta);
      p.eta = eta;
      p.coulomb = coulomb / unit;
      p.coulomb_decay = coulomb_decay * unit;
      p.dipole = dipole / std::pow(unit, 4);
      p.dipole_decay = dipole_decay * unit;
      p.dispersion = dispersion / std::pow(unit, 6);
      p.end_slope = end_slope * unit;
      p.offset = offset;
    });
  }
};

}  // namespace mdaccel
