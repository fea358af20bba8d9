#pragma once

#include "input.h"
#include "lammps/core/fixes/coupled_fix.h"
#include "lammps/core/fixes/gauges.h"
#include "lib/methods/relaxation.h"
#include "variable.h"

namespace mdaccel::lammps {

/// This is the base of the thermostats that change the thermal velocities at the end of a step, by what the temperature
/// is then. Where it can, a `Method` with the state Rescaling does that without the host. The target's settings, the
/// energy output and restarts are inherited.
template <typename CpuStyle, typename Method>
class KineticThermostat : public CoupledFix<CpuStyle> {
 public:
  using CoupledFix<CpuStyle>::CoupledFix;

  bool can_rehearse() const override { return true; }

  void end_of_step() override {
    if (!this->on_device()) return CpuStyle::end_of_step();
    if (!method_) return this->is_rehearsing() ? rehearse_with_waits() : act_with_waits();
    if (!std::exchange(is_ahead_, true)) {
      state_.gauge = gauge_of(this->lmp, *this->temperature);
      state_.energy = this->energy;
      state_.target = this->t_target;
      method_->set_state(state_);
    }
    const bool is_variable = this->tstr != nullptr && !this->is_rehearsing();
    const double start = is_variable ? target() : this->t_start;
    act_ahead(*method_, start, is_variable ? start : this->t_stop);
    measurement_ = {this->update->ntimestep, true, false};
  }

  void take_results() override {
    if (!std::exchange(is_ahead_, false)) return;
    state_ = method_.value().state();
    this->energy = state_.energy;
    this->t_target = state_.target;
    measurement_.hand_to(this->lmp, *this->temperature, state_.measured);
  }

 protected:
  /// Records a step's work, in which the device follows the target from `start` to `stop` over the run.
  virtual void act_ahead(Method& method, double start, double stop) = 0;
  /// Does a step's work, in which the host invokes the temperature.
  virtual void act_with_waits() = 0;
  /// Records the same tasks, in a rehearsal.
  virtual void rehearse_with_waits() {
    this->measure_temperature();
    this->scale_thermal_velocities(1);
  }

  bool plan_ahead(const Placement& /*placement*/) override {
    is_ahead_ = false;
    method_.reset();
    // A variable may read this very temperature, which the CPU style has computed by then.
    if (can_advance_scalars(this->session()) && can_gauge_temperature(*this->temperature) &&
        this->temperature->dof >= 1 && this->reads_time_alone())
      method_.emplace(this->system());
    return method_.has_value();
  }

  CoupledAtoms coupled() { return coupled_atoms(*this, *this->temperature); }
  /// Returns the kinetic energy of the temperature's degrees of freedom at this value.
  double energy_at(double value) const { return value * this->temperature->dof * this->force->boltz / 2; }

  /// Returns this step's target temperature.
  double target() {
    if (this->tstr == nullptr) return this->ramp(this->t_start, this->t_stop);
    this->modify->clearstep_compute();
    const double value = this->input->variable->compute_equal(this->tvar);
    if (value < 0) this->error->one(FLERR, "Fix {} variable {} returned negative temperature", this->style, this->tstr);
    this->modify->addstep_compute(this->update->ntimestep + this->nevery);
    return value;
  }

 private:
  /// This is set for a run in which the device does without the host.
  std::optional<Method> method_;
  typename Method::Record state_{};
  /// This is true while the CPU style's energy is stale.
  bool is_ahead_ = false;
  Measurement measurement_;
};

}  // namespace mdaccel::lammps
