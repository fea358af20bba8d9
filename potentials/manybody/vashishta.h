#pragma once

#include "lib/forces/pair/pair_matrix.h"

namespace mdaccel {

#include "potentials/manybody/vashishta.cl"

/// Holds the coefficients of vashishta.cl for one pair of types, in the host's units. The three-body part is in
/// potentials/manybody/bond_angle.h.
struct VashishtaPair {
  static constexpr const char* formula = "potentials/manybody/vashishta.cl";
  double cutoff, H, eta, ZiZj, inverse_lambda1, D, inverse_lambda4, W, end_slope, offset;

  KernelParams params(const NumberFormat& format) const {
    const double unit = format.length_unit;
    return format.params<VashishtaParameters>([&](auto& p) {
      p.cutoff_squared = format.squared(cutoff);
      p.H = H / std::pow(unit, eta);
      p.eta = eta;
      p.ZiZj = ZiZj / unit;
      p.inverse_lambda1 = inverse_lambda1 * unit;
      p.D = D / std::pow(unit, 4);
      p.inverse_lambda4 = inverse_lambda4 * unit;
      p.W = W / std::pow(unit, 6);
      p.end_slope = end_slope * unit;
      p.offset = offset;
    });
  }
};

}  // namespace mdaccel
