#pragma once

#include "lib/forces/pair/pair_matrix.h"

namespace mdaccel {

#include "potentials/manybody/bond_angle.cl"

/// Returns the distance at which exp(gamma / (r - r0)) has left nothing that the precision could hold beside the other
/// terms.
inline double faded_at(double r0, double gamma, Precision precision) {
  return r0 - std::max(gamma, 0.0) / (precision == Precision::full ? 50 : 28);
}

/// Holds the coefficients of bond_angle.cl for one triplet of elements, in the host's units.
struct BondAngle {
  static constexpr const char* formula = "potentials/manybody/bond_angle.cl";

  /// Describes one of the two bonds. Its cutoff is at most r0.
  struct Leg {
    double cutoff, r0, gamma;
  };
  double B, cos_theta0, C;
  Leg first, second;

  /// Returns the distance up to which the second bond counts.
  double reach() const { return B == 0 ? 0 : second.cutoff; }
  double energy_scale() const { return std::abs(B); }

  KernelParams params(const NumberFormat& format) const {
    return format.params<BondAngleParameters>([&](auto& p) {
      p.B = B;
      p.cos_theta0 = cos_theta0;
      p.C = C;
      p.gamma[0] = first.gamma / format.length_unit;
      p.gamma[1] = second.gamma / format.length_unit;
      p.r0[0] = first.r0 / format.length_unit;
      p.r0[1] = second.r0 / format.length_unit;
    });
  }
};

}  // namespace mdaccel
