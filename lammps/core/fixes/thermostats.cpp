// These thermostats do not integrate.
#include "fix_langevin.h"
#include "fix_temp_berendsen.h"
#include "fix_temp_rescale.h"
#include "input.h"
#include "lammps/core/fixes/coupled_fix.h"
#include "lammps/core/fixes/gauges.h"
#include "lammps/core/host/noise_counter.h"
#include "lammps/core/styles.h"
#include "lib/methods/couplings.h"
#include "lib/methods/relaxation.h"
#include "lib/ops/baths/langevin.h"
#include "lib/ops/sums.h"
#include "memory.h"
#include "variable.h"

namespace mdaccel::lammps {
namespace {

/// This is the base of the thermostats that scale the thermal velocities by sqrt(T_next / T) at the end of a step. The
/// target's settings, the energy output and restarts are inherited.
template <typename CpuStyle>
class ScalingThermostat : public CoupledFix<CpuStyle> {
 public:
  using CoupledFix<CpuStyle>::CoupledFix;

  bool can_rehearse() const override { return true; }

  void end_of_step() override {
    if (!this->on_device()) return CpuStyle::end_of_step();
    if (relaxation_) return relax_on_device();
    if (this->is_rehearsing()) {
      this->measure_temperature();
      return this->scale_thermal_velocities(1);
    }
    const double present = this->temperature->compute_scalar();
    if (this->temperature->dof < 1) return;
    // The CPU style has the message for this, and stops before it touches an atom.
    if (present == 0) return CpuStyle::end_of_step();
    this->t_target = target();
    if (std::abs(present - this->t_target) <= window()) return;
    const double next = relaxed_temperature(present, this->t_target, share());
    if (window() >= 0) this->t_target = next;
    this->energy += (present - next) * this->temperature->dof * this->force->boltz / 2;
    this->scale_thermal_velocities(std::sqrt(next / present));
  }

  void take_results() override {
    if (!std::exchange(is_ahead_, false)) return;
    state_ = relaxation_.value().state();
    this->energy = state_.energy;
    this->t_target = state_.target;
    measurement_.hand_to(this->lmp, *this->temperature, state_.measured);
  }

 private:
  /// Returns the fraction of the way to the target that one scaling goes.
  virtual double share() const = 0;
  /// Returns how near the target a temperature is left alone, or a negative number if none is.
  virtual double window() const = 0;

  bool plan_ahead(const Placement& /*placement*/) override {
    is_ahead_ = false;
    relaxation_.reset();
    // A variable may read this very temperature, which the CPU style has computed by then.
    if (can_advance_scalars(this->session()) && can_gauge_temperature(*this->temperature) && this->reads_time_alone())
      relaxation_.emplace(this->system());
    return relaxation_.has_value();
  }

  void relax_on_device() {
    if (!std::exchange(is_ahead_, true)) {
      state_.gauge = gauge_of(this->lmp, *this->temperature);
      state_.energy = this->energy;
      state_.target = this->t_target;
      relaxation_.value().set_state(state_);
    }
    const bool is_variable = this->tstr != nullptr && !this->is_rehearsing();
    const double start = is_variable ? target() : this->t_start;
    relaxation_.value().relax(coupled_atoms(*this, *this->temperature),
                              {start, is_variable ? start : this->t_stop, share(), window()}, progress_of(this->lmp));
    measurement_ = {this->update->ntimestep, true, false};
  }

  double target() {
    if (this->tstr == nullptr) return this->ramp(this->t_start, this->t_stop);
    this->modify->clearstep_compute();
    const double value = this->input->variable->compute_equal(this->tvar);
    if (value < 0) this->error->one(FLERR, "Fix {} variable {} returned negative temperature", this->style, this->tstr);
    this->modify->addstep_compute(this->update->ntimestep + this->nevery);
    return value;
  }

  /// This is set for a run in which the device finds the factor by itself.
  std::optional<TemperatureRelaxation> relaxation_;
  TemperatureRelaxation::Record state_{};
  /// This is true while the CPU style's energy is stale.
  bool is_ahead_ = false;
  Measurement measurement_;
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

/// This is fix langevin. It inherits the target temperature, the types' scale factors and the energy tally, but draws
/// its own random numbers. With v the thermal velocity, and each component of R uniform in [-1/2, 1/2],
///   f += -(m / damp) v + sqrt(24 k_B T m / (damp dt)) R
/// Schneider and Stoll, Phys Rev B, 17, 1302 (1978).
/// The uniform noise follows Dunweg and Paul, Int J of Modern Physics C, 2, 817-27 (1991).
class Langevin : public CoupledFix<LAMMPS_NS::FixLangevin> {
 public:
  using CoupledFix::CoupledFix;

  std::string unsupported_reason(const DataMaskSurvey& survey) const override {
    if (value_of("gjf").value_or("no") != "no") return "gjf";
    if (oflag != 0 || ascale != 0) return "the atoms' spin";
    if (tstr != nullptr && input->variable->equalstyle(tvar) == 0) return "a per-atom temperature";
    if (atom->tag_enable == 0 || sizeof(LAMMPS_NS::tagint) != sizeof(int)) return "noise without 32-bit atom IDs";
    return CoupledFix::unsupported_reason(survey);
  }

  bool can_rehearse() const override { return true; }

  void setup(int vflag) override {
    if (atom->tag_enable != 0 && !std::exchange(has_started_, true)) counter_.start(lmp);
    FixLangevin::setup(vflag);
  }

  void post_force(int vflag) override {
    if (!on_device()) return FixLangevin::post_force(vflag);
    if (!is_rehearsing()) compute_target();
    if (has_bias()) measure_temperature();
    if (!is_rehearsing()) counter_.go_to(update->ntimestep);
    const ops::LangevinBath bath{
        force->boltz * t_target / force->mvv2e, t_period,  update->dt, force->ftm2v, couplings_, seed,
        counter_.at(update->ntimestep),         has_bias()};
    const Vec3 mean = zeroflag != 0 ? mean_noise(bath) : Vec3{};
    for_each_thermal_atom([&](Task& task) {
      ops::langevin(task, bath, mean);
      if (tallyflag != 0) ops::keep_noise(task, *bath_forces_);
    });
  }

  void end_of_step() override {
    if (!on_device()) return FixLangevin::end_of_step();
    // LAMMPS adds up the ranks' energies.
    const double power = for_each_atom([&](Task& task) { ops::sum_power(task, *bath_forces_); }).on_this_rank(0);
    if (is_rehearsing()) return;
    energy_onestep = power;
    energy += energy_onestep * update->dt;
  }

 private:
  std::array<const Compute*, 2> computes() const override { return {has_bias() ? temperature : nullptr, nullptr}; }

  bool plan_ahead(const Placement& /*placement*/) override { return !has_bias(); }

  void atoms_were_loaded() override {
    tabulate(couplings_, [&](int type) { return 1 / ratio[type]; });
  }

  double* bath_forces_on_host() {
    if (atom->nmax > maxatom1) memory->grow(flangevin, maxatom1 = atom->nmax, 3, "langevin:flangevin");
    return flat(flangevin);
  }

  /// Returns the group's mean random force, which `zero yes` subtracts.
  Vec3 mean_noise(const ops::LangevinBath& bath) {
    const ReductionResult sums = for_each_thermal_atom([&](Task& task) {
      ops::sum_noise(task, bath);
      ops::count_atoms(task);
    });
    if (sums[3] == 0) error->all(FLERR, "Cannot zero Langevin force of 0 atoms");
    return {sums[0] / sums[3], sums[1] / sums[3], sums[2] / sums[3]};
  }

  Buffer couplings_;
  OwnField bath_forces_{*this, {Element::accum, 3, AtMigration::starts_over}, [this] { return bath_forces_on_host(); }};
  NoiseCounter counter_;
  bool has_started_ = false;
};

}  // namespace

void add_thermostats(LAMMPS* lmp) {
  add_fix<BerendsenThermostat>(lmp, "temp/berendsen", HostUses{0, velocities, Invokes::variables_and_computes});
  add_fix<RescalingThermostat>(lmp, "temp/rescale", HostUses{0, velocities, Invokes::variables_and_computes});
  add_fix<Langevin>(lmp, "langevin", HostUses{motion, velocities | forces, Invokes::variables_and_computes});
}

}  // namespace mdaccel::lammps
