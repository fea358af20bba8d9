#include "lammps/core/compute_temp_gpu.h"

#include "lammps/core/session.h"

namespace mdaccel::lammps {

ComputeTempGpu::UserSettings ComputeTempGpu::settings_of(const Compute& compute) {
  // Protected members of another object are in reach only through member pointers.
  return {compute.*(&ComputeTempGpu::extra_dof), compute.*(&ComputeTempGpu::dynamic_user)};
}

void ComputeTempGpu::apply(const UserSettings& settings) {
  extra_dof = settings.extra_dof;
  dynamic_user = settings.dynamic;
}

std::optional<std::array<double, 6>> ComputeTempGpu::tensor_from_device() {
  const auto session = LAMMPS_NS::FixGPU::find_session(lmp);
  if (!session || session->system().atoms().velocities.is_current_on_host()) return std::nullopt;
  return guarded(lmp, [&] { return session->system().kinetic_tensor(igroup == 0 ? 0 : groupbit); });
}

double ComputeTempGpu::compute_scalar() {
  const auto tensor = tensor_from_device();
  if (!tensor) return ComputeTemp::compute_scalar();
  invoked_scalar = update->ntimestep;
  if (dynamic) dof_compute();
  // The CPU style has the error message for this.
  if (dof < 0 && natoms_temp > 0) return ComputeTemp::compute_scalar();
  scalar = tfactor * ((*tensor)[0] + (*tensor)[1] + (*tensor)[2]);
  return scalar;
}

void ComputeTempGpu::compute_vector() {
  const auto tensor = tensor_from_device();
  if (!tensor) return ComputeTemp::compute_vector();
  invoked_vector = update->ntimestep;
  for (int k = 0; k < 6; ++k) vector[k] = force->mvv2e * (*tensor)[k];
}

}  // namespace mdaccel::lammps
