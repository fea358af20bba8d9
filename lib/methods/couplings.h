// The scalar formulas of thermostats and barostats. Rates and matrices are xx, yy, zz, xy, xz, yz.
#pragma once

#include <cmath>

#include "lib/core/tensors.h"
#include "mdaccel/box.h"

namespace mdaccel {

/// Returns the temperature after one step of Berendsen's thermostat, where `fraction` is dt / tau:
///   T' = T + (dt / tau) (T_target - T)
/// Berendsen, Postma, van Gunsteren, DiNola, Haak, J Chem Phys, 81, 3684 (1984).
inline double relaxed_temperature(double present, double target, double fraction) {
  return present + fraction * (target - present);
}

/// Returns the factor on a box length in one step of Berendsen's barostat, where `fraction` is dt / tau:
///   mu = [1 + (dt / tau) (P - P_target) / B]^(1/3)
/// The bulk modulus B is in the units of the pressures. The paper is that of relaxed_temperature.
inline double berendsen_dilation(double present, double target, double fraction, double bulk_modulus) {
  return std::cbrt(1 + fraction * (present - target) / bulk_modulus);
}

/// Returns the matrix by which a Martyna-Tobias-Klein barostat multiplies velocities in the half step h. It integrates
/// dv/dt = -(R + isotropic_rate) v, for the strain rates R, as a shear between two scalings:
///   M = S (I - h R_off_diagonal) S,  S_aa = exp(-(h / 2) (R_aa + isotropic_rate))
/// Martyna, Tobias and Klein, J Chem Phys, 101, 4177 (1994).
/// Tuckerman, Alejandre, Lopez-Rendon, Jochim, and Martyna, J Phys A: Math Gen, 39, 5629 (2006), for the integrator.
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

/// Returns the matrix by which SLLOD multiplies thermal velocities in the half step h. For the streaming velocity G x,
/// they obey dv/dt = f / m - G v - xi v. With the thermostat's `factor`, exp(-xi h), the last two terms give
///   M = factor I - h G
/// Evans and Morriss, Phys Rev A, 30, 1528 (1984).
inline BoxMatrix sllod_velocity_map(double factor, const BoxMatrix& flow_gradient, double half_step) {
  BoxMatrix map{factor, factor, factor, 0, 0, 0};
  for (int k = 0; k < 6; ++k) map[k] -= half_step * flow_gradient[k];
  return map;
}

/// Returns the product of the upper triangular matrix `m` with `v`.
inline Vec3 times(const BoxMatrix& m, const Vec3& v) {
  return {m[0] * v[0] + m[3] * v[1] + m[4] * v[2], m[1] * v[1] + m[5] * v[2], m[2] * v[2]};
}

}  // namespace mdaccel
