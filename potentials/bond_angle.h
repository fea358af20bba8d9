#pragma once

#include "lib/pair_matrix.h"

namespace mdaccel {

#include "potentials/bond_angle.cl"

struct BondAngle {
  static constexpr const char* formula = "potentials/bond_angle.cl";

  struct Leg {
    double cutoff, range, decay;
  };
  double strength, cosine, saturation;
  Leg first, second;

  /// Where a leg has faded by exp(-50), nothing is left that a double could hold beside the other terms.
  double reach() const {
    return strength == 0 ? 0 : std::min(second.cutoff, second.range - std::max(second.decay, 0.0) / 50);
  }
  double energy_scale() const { return std::abs(strength); }

  Record record(const NumberFormat& format) const {
    return format.record<BondAngleParameters>([&](auto& p) {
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
