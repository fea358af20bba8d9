// These thermostats take the temperature a part of the way to its target, at the end of a step.
#include "fix_temp_berendsen.h"
#include "fix_temp_rescale.h"
#include "lammps/core/fixes/baths/kinetic_thermostat.h"
#include "lammps/core/styles.h"
#include "lib/methods/couplings.h"

namespace mdaccel::lammps {
namespace {

/// This is the base of the thermostats that scale the thermal velocities by sqrt(T_next / T).
template <typename CpuStyle>
class ScalingThermostat : public KineticThermostat<CpuStyle, TemperatureRelaxation> {
 public:
  using KineticThermostat<CpuStyle, TemperatureRelaxation>::KineticThermostat;

 private:
  /// Returns the fraction of the way to the target that one scaling goes.
  virtual double share() const = 0;
  /// Returns how near the target a temperature is left alone, or a negative number if none is.
  virtual double window() const = 0;

  void act_ahead(TemperatureRelaxation& method, double start, double stop) override {
    method.relax(this->coupled(), {start, stop, share(), window()}, progress_of(this->lmp));
  }

  void act_with_waits() override {
    const double present = this->temperature->compute_scalar();
    if (this->temperature->dof < 1) return;
    // The CPU style has the message for this, and stops before it touches an atom.
    if (present == 0) return CpuStyle::end_of_step();  // NOLINT(bugprone-parent-virtual-call): the host's
    this->t_target = this->target();
    if (std::abs(present - this->t_target) <= window()) return;
    const double next = relaxed_temperature(present, this->t_target, share());
    if (window() >= 0) this->t_target = next;
    this->energy += this->energy_at(present - next);
    this->scale_thermal_velocities(std::sqrt(next / present));
  }
};

/// This is fix temp/berendsen, which inherits Tdamp (`t_period`).
///   T_next = T + (dt / Tdamp) (T_target - T)
/// Berendsen, Postma, van Gunsteren, DiNola, Haak, J Chem Phys, 81, 3684 (1984).
class BerendsenThermostat : public ScalingThermostat<LAMMPS_NS::FixTempBerendsen> {
 public:
  using ScalingThermostat::ScalingThermostat;

 private:
  double share() const override { return update->dt / t_period; }
  double window() const override { return -1; }
};

/// This is fix temp/rescale, which inherits its window and fraction. If |T - T_target| > window,
///   T_next = T + fraction (T_target - T)
class RescalingThermostat : public ScalingThermostat<LAMMPS_NS::FixTempRescale> {
 public:
  using ScalingThermostat::ScalingThermostat;

 private:
  double share() const override { return fraction; }
  double window() const override { return std::max(t_window, 0.0); }
};

}  // namespace

void add_thermostats(LAMMPS* lmp) {
  add_fix<BerendsenThermostat>(lmp, "temp/berendsen", HostUses{0, velocities, Invokes::variables_and_computes});
  add_fix<RescalingThermostat>(lmp, "temp/rescale", HostUses{0, velocities, Invokes::variables_and_computes});
}

}  // namespace mdaccel::lammps
