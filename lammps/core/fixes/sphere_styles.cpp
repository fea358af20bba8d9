// These are the integrators and the temperature of finite-size spheres.
#include "compute_temp_sphere.h"
#include "fix_nph_sphere.h"
#include "fix_npt_sphere.h"
#include "fix_nve_sphere.h"
#include "fix_nvt_sphere.h"
#include "lammps/core/computes/temperature_of_bodies.h"
#include "lammps/core/fixes/integrators.h"
#include "lammps/core/styles.h"
#include "lib/ops/rotation.h"

namespace mdaccel::lammps {
namespace {

/// Makes fix nve/sphere, nvt/sphere, npt/sphere or nph/sphere out of the integrator for points. The factor `inertia` is
/// inherited from the CPU style. Each half step adds
///   omega += dtf torque / (inertia m r^2)
/// and with the keyword `update` the drift also turns the dipoles.
template <typename Integrator>
struct SphereIntegrator : Integrator {
  using Integrator::Integrator;

  void add_kick(Task& task) override {
    Integrator::add_kick(task);
    ops::kick_sphere(task, this->dtf, this->inertia);
  }

  void add_drift(Task& task) override {
    Integrator::add_drift(task);
    if (this->has_word("update")) ops::turn_dipole(task, this->dtv, this->has_word("dipole/dlm"));
  }
};

/// The thermostat of these Nose-Hoover fixes scales omega as well.
template <typename CpuStyle>
using CoupledSpheres = SphereIntegrator<TurningNoseHoover<CpuStyle, ops::scale_omega>>;

}  // namespace

void add_sphere_styles(LAMMPS* lmp) {
  add_fix<SphereIntegrator<VelocityVerlet<LAMMPS_NS::FixNVESphere>>>(lmp, "nve/sphere");
  add_fix<CoupledSpheres<LAMMPS_NS::FixNVTSphere>>(lmp, "nvt/sphere");
  add_fix<CoupledSpheres<LAMMPS_NS::FixNPTSphere>>(lmp, "npt/sphere");
  add_fix<CoupledSpheres<LAMMPS_NS::FixNPHSphere>>(lmp, "nph/sphere");
  add_compute<TurningTemperature<LAMMPS_NS::ComputeTempSphere, ops::sum_sphere_tensor, ops::count_spheres>>(
      lmp, "temp/sphere", Reach::owned_atoms);
}

}  // namespace mdaccel::lammps
