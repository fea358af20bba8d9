// The styles whose base classes are in LAMMPS's ASPHERE package.
#include "compute_temp_asphere.h"
#include "fix_nph_asphere.h"
#include "fix_npt_asphere.h"
#include "fix_nve_asphere.h"
#include "fix_nvt_asphere.h"
#include "lammps/core/bind/registry.h"
#include "lammps/core/computes/temperature_of_bodies.h"
#include "lammps/core/fixes/integrators.h"
#include "lib/ops/rotation.h"
#include "pair_gayberne.h"
#include "pair_resquared.h"
#include "potentials/ellipsoids/gay_berne.cl"
#include "potentials/ellipsoids/re_squared.cl"

namespace mdaccel::lammps {
namespace {

// Binds pair_style gayberne or resquared, by copying both types' shapes and well depths into the formula's parameters.
template <typename CpuStyle, typename Formula>
struct Ellipsoids : OnDevice<CpuStyle> {
  using OnDevice<CpuStyle>::OnDevice;

  // Adds the parameters that only this formula has.
  virtual void complete(Formula& /*parameters*/) const {}

  Potential potential(const PairSlot& slot) override {
    return pair_potential(this->pair_matrix(slot, [&](int i, int j) {
      Formula p{};
      p.cutoff = std::sqrt(this->cutsq[i][j]);
      p.epsilon = this->epsilon[i][j];
      p.sigma = this->sigma[i][j];
      p.energy_shift = this->offset[i][j];
      for (const auto& [side, own, other] : {std::tuple(0, i, j), std::tuple(1, j, i)}) {
        const int form = this->form[own][other];
        p.is_sphere[side] = form == CpuStyle::SPHERE_SPHERE || form == CpuStyle::SPHERE_ELLIPSE;
        std::copy_n(this->shape1[own], 3, p.semiaxes[side]);
        std::copy_n(this->well[own], 3, p.wells[side]);
      }
      complete(p);
      return p;
    }));
  }
};

// Binds pair_style gayberne. The CPU style has already halved its upsilon.
struct GayBerne : Ellipsoids<LAMMPS_NS::PairGayBerne, formulas::GayBerne> {
  using Ellipsoids::Ellipsoids;

  void complete(formulas::GayBerne& p) const override {
    p.gamma = gamma;
    p.half_upsilon = upsilon;
    p.mu = mu;
  }
};

// Adds the rotation of ellipsoids to an integrator: torques kick the angular momenta, which turn the quaternions.
template <typename Integrator>
struct Turning : Integrator {
  using Integrator::Integrator;

  void add_kick(Task& task) override {
    Integrator::add_kick(task);
    ops::kick_ellipsoid(task, this->dtf);
  }

  void add_drift(Task& task) override {
    Integrator::add_drift(task);
    ops::turn_ellipsoid(task, this->dtv);
  }
};

// Integrates ellipsoids under a Nose-Hoover style, whose thermostat also scales the angular momenta.
template <typename CpuStyle>
using Coupled = Turning<TurningNoseHoover<CpuStyle, ops::scale_angular_momentum>>;

}  // namespace

extern "C" void mdaccel_register_ASPHERE(void* handle) {
  auto* lmp = static_cast<LAMMPS*>(handle);
  add_pair<GayBerne>(lmp, "gayberne");
  add_pair<Ellipsoids<LAMMPS_NS::PairRESquared, formulas::ReSquared>>(lmp, "resquared");
  add_fix<Turning<VelocityVerlet<LAMMPS_NS::FixNVEAsphere>>>(lmp, "nve/asphere");
  add_fix<Coupled<LAMMPS_NS::FixNVTAsphere>>(lmp, "nvt/asphere");
  add_fix<Coupled<LAMMPS_NS::FixNPTAsphere>>(lmp, "npt/asphere");
  add_fix<Coupled<LAMMPS_NS::FixNPHAsphere>>(lmp, "nph/asphere");
  add_compute<TurningTemperature<LAMMPS_NS::ComputeTempAsphere, ops::sum_ellipsoid_tensor, ops::count_atoms>>(
      lmp, "temp/asphere", Reach::owned_atoms);
  declare_host_compute(lmp, "erotate/asphere", Reach::owned_atoms);
}

}  // namespace mdaccel::lammps
