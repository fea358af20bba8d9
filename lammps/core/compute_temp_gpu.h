#pragma once

#include <array>
#include <optional>

#include "compute_temp.h"
#include "lammps/core/host.h"

namespace mdaccel::lammps {

/// Sums on whichever side holds the current velocities.
class ComputeTempGpu : public LAMMPS_NS::ComputeTemp {
 public:
  using ComputeTemp::ComputeTemp;

  /// What compute_modify sets.
  struct UserSettings {
    double extra_dof;
    int dynamic;
  };
  static UserSettings settings_of(const Compute& compute);
  void apply(const UserSettings& settings);

  double compute_scalar() override;
  void compute_vector() override;

 private:
  std::optional<std::array<double, 6>> tensor_from_device();
};

}  // namespace mdaccel::lammps
