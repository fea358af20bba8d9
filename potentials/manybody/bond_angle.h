#pragma once

#include "lib/forces/pair/pair_matrix.h"

namespace mdaccel {

#include "potentials/manybody/bond_angle.cl"

/// Where exp(-decay / (range - r)) has left nothing that the precision could hold beside the other terms.
inline double faded_at(double range, double decay, Precision precision) {
  return range - std::max(decay, 0.0) / (precision == Precision::full ? 50 : 28);
}

struct BondAngle {
  static constexpr const char* formula = "potentials/manybody/bond_angle.cl";

  struct Leg {
    double cutoff, range, decay;
  };
  double strength, cosine, saturation;
  Leg first, second;

  double reach() const { return strength == 0 ? 0 : second.cutoff; }
  double energy_scale() const { return std::abs(strength); }

  KernelParams params(const NumberFormat& format) const {
    return format.params<BondAngleParameters>([&](auto& p) {
      p.strength = strength;
      p.cosine = cosine;
      p.saturation = saturation;
      p.decay[0] = first.decay / format.length_unit;
      p.decay[1] = second.decay / format.length_unit;
      p.range[0] = first.range / format.length_unit;
      p.range[1] = second.range / format.length_unit;
    });
  }
};

}  // namespace mdaccel
