// The styles whose base classes are in LAMMPS's EXTRA-FIX package.
#include "fix_viscosity.h"
#include "fix_viscous_sphere.h"
#include "lammps/core/fixes/baths/swapping_fix.h"
#include "lammps/core/fixes/scaled_damping.h"
#include "lammps/extra-fix/styles.h"

namespace mdaccel::lammps {
namespace {

/// This is fix viscosity, whose output is the momentum that the lowest slab has gained.
class Viscosity : public SwappingFix<LAMMPS_NS::FixViscosity> {
 public:
  using SwappingFix::SwappingFix;

 private:
  VelocitySwaps::Settings settings() const override {
    VelocitySwaps::Settings chosen = slabs_from(2);
    chosen.velocity_axis = axis_at(1);
    const std::string target = value_of("vtarget").value_or("INF");
    chosen.target = target == "INF" ? VelocitySwaps::unbounded_target
                                    : LAMMPS_NS::utils::numeric(FLERR, target, /*do_abort=*/false, lmp);
    return chosen;
  }
};

/// This is fix viscous/sphere.
class ViscousSphere : public ScaledDamping<LAMMPS_NS::FixViscousSphere> {
 public:
  using ScaledDamping::ScaledDamping;

 private:
  void apply(int /*vflag*/) override {
    const Value coefficient = gamma * scale();
    for_each_atom([&](Task& task) { ops::drag_spin(task, coefficient); });
  }
};

}  // namespace

extern "C" void mdaccel_register_EXTRA_FIX(void* handle) {
  auto* lmp = static_cast<LAMMPS*>(handle);
  add_fix<Viscosity>(lmp, "viscosity");
  add_fix<ViscousSphere>(lmp, "viscous/sphere");
  add_canonical_thermostats(lmp);
  add_electron_stopping(lmp);
  add_extra_walls(lmp);
  add_pulling_fixes(lmp);
}

}  // namespace mdaccel::lammps
