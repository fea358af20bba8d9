// The scalar formulas of thermostats and barostats. Rates and matrices are xx, yy, zz, xy, xz, yz.
#pragma once

#include <cmath>

#include "lib/core/tensors.h"
#include "mdaccel/box.h"

namespace mdaccel {

/// Berendsen's relaxation over a step that is `share` of the coupling time.
inline double relaxed_temperature(double present, double target, double share) {
  return present + share * (target - present);
}

inline double berendsen_dilation(double present, double target, double share, double bulk_modulus) {
  return std::cbrt(1 + share * (present - target) / bulk_modulus);
}

/// What a Martyna-Tobias-Klein barostat does to velocities in half a step: a shear between two scalings.
inline BoxMatrix barostat_velocity_map(const BoxMatrix& strain_rates, double isotropic_rate, double half_step) {
  Vec3 scale{};
  for (int axis = 0; axis < 3; ++axis) scale[axis] = std::exp(-half_step / 2 * (strain_rates[axis] + isotropic_rate));
  return {scale[0] * scale[0],
          scale[1] * scale[1],
          scale[2] * scale[2],
          -half_step * strain_rates[3] * scale[0] * scale[1],
          -half_step * strain_rates[4] * scale[0] * scale[2],
          -half_step * strain_rates[5] * scale[1] * scale[2]};
}

/// SLLOD's half step: the thermostat's factor, less the flow's gradient.
inline BoxMatrix sllod_velocity_map(double factor, const BoxMatrix& flow_gradient, double half_step) {
  BoxMatrix map{factor, factor, factor, 0, 0, 0};
  for (int k = 0; k < 6; ++k) map[k] -= half_step * flow_gradient[k];
  return map;
}

inline Vec3 times(const BoxMatrix& m, const Vec3& v) {
  return {m[0] * v[0] + m[3] * v[1] + m[4] * v[2], m[1] * v[1] + m[5] * v[2], m[2] * v[2]};
}

}  // namespace mdaccel
