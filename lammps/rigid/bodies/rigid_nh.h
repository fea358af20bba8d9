#pragma once

#include "lammps/core/fixes/coupled_fix.h"
#include "lammps/rigid/bodies/rigid.h"
#include "lib/methods/rigid/body_thermostat.h"

namespace mdaccel::lammps {

/// This is fix rigid/nve or rigid/nve/small.
template <typename CpuStyle>
class SymplecticRigid : public Rigid<CpuStyle, RigidBodies::Rotation::symplectic> {
  using Base = Rigid<CpuStyle, RigidBodies::Rotation::symplectic>;

 public:
  using Base::Base;

  // The CPU style takes those keywords, but never sets their frequencies.
  std::string unsupported_reason(const DataMaskSurvey& survey) const override {
    const bool is_coupled = this->tstat_flag != 0 || this->pstat_flag != 0;
    return is_coupled ? "a temperature or pressure in this style" : Base::unsupported_reason(survey);
  }
};

/// This is fix rigid/nvt, rigid/npt or rigid/nph, or a /small form. The chains, the piston and the box advance on the
/// device, and go back to the CPU style's members whenever the host catches up. If the device cannot find the pressure,
/// the host waits on each step, and gives it that of the fix's compute.
template <typename CpuStyle>
class CoupledRigid : public Rigid<CpuStyle, RigidBodies::Rotation::symplectic> {
  using Base = Rigid<CpuStyle, RigidBodies::Rotation::symplectic>;

 public:
  using Base::Base;

  std::string unsupported_reason(const DataMaskSurvey& survey) const override {
    if (std::max(thermostat_links(), barostat_links()) > MOST_BODY_LINKS) return "a chain of more than 32 links";
    if (this->t_order > MOST_SUZUKI_WEIGHTS) return "an order above 5";
    if (!has_barostat()) return Base::unsupported_reason(survey);
    if (has_bodies_on_host(*this, this->rfix, survey)) return bodies_on_host;
    // They run in mid-hook, when the host's atoms are stale.
    for (const Compute* compute : {this->temperature, this->pressure}) {
      if (!survey.data_mask_on_device(*compute) || survey.of_compute(*compute).copies_atoms())
        return std::string("compute ") + compute->style;
    }
    return Base::unsupported_reason(survey);
  }
  bool reads_pressure() const override { return has_barostat(); }

  void initial_integrate(int vflag) override {
    if (!this->on_device()) return Base::initial_integrate(vflag);
    this->start_step(vflag);
    recount_if_due();
    hand_to_device();
    this->bodies().start_step(step());
    thermostat().advance_chains(this->bodies(), progress_of(this->lmp));
    if (!has_barostat()) return this->place_atoms();
    thermostat().dilate(this->allremap != 0 ? 0 : this->dilate_group_bit,
                        [&](ScalarPlace lattice) { this->place_atoms(lattice); });
  }

  void final_integrate() override {
    if (!this->on_device()) return Base::final_integrate();
    hand_to_device();
    Base::final_integrate();
    if (!has_barostat()) return;
    if (!gauges_pressure_) return thermostat().push_piston(this->bodies(), measure_on_host(), progress_of(this->lmp));
    thermostat().push_piston(this->bodies(), coupled_atoms(*this, *this->temperature), progress_of(this->lmp));
    if (this->is_rehearsing()) return;
    this->pressure->addstep(this->update->ntimestep + 1);
    measurement_ = {this->update->ntimestep, true, this->pstyle != isotropic};
  }

  void take_results() override {
    Base::take_results();
    if (!std::exchange(is_ahead_, false)) return;
    state_ = thermostat().state();
    pair_members([](double& member, const double& scalar) { member = scalar; });
    if (has_barostat()) std::exchange(measurement_, {}).hand_to(this->lmp, *this->temperature, state_.measured);
  }

 private:
  bool has_barostat() const { return this->pstat_flag != 0; }
  int thermostat_links() const { return this->tstat_flag != 0 ? this->t_chain : 0; }
  int barostat_links() const { return has_barostat() ? this->p_chain : 0; }
  BodyThermostat& thermostat() { return thermostat_.value(); }
  RigidBodies::Step step() override { return {this->dtv, this->dtf, thermostat().place()}; }

  bool plan_ahead(const Placement& placement) override {
    Base::plan_ahead(placement);
    if (!thermostat_) thermostat_.emplace(this->system());
    is_ahead_ = false;
    measurement_ = {};
    gauges_pressure_ = has_barostat() && can_gauge_temperature(*this->temperature) &&
                       can_gauge_pressure(this->lmp, placement, *this->pressure, *this->temperature,
                                          LAMMPS_NS::FixConst::FINAL_INTEGRATE);
    return gauges_pressure_ || !has_barostat();
  }

  void atoms_were_loaded() override {
    Base::atoms_were_loaded();
    may_have_other_bodies_ = true;
  }

  // Under `fix_modify dynamic/dof yes`, the /small forms follow the number of bodies, which changes only on the host.
  void recount_if_due() {
    if constexpr (Base::is_small) {
      if (this->is_rehearsing() || !std::exchange(may_have_other_bodies_, false) || this->dynamic == 0 ||
          this->tstat_flag == 0)
        return;
      this->system().fetch_sums();
      take_results();
      this->compute_dof();
    }
  }

  Vec3 measure_on_host() {
    if (this->is_rehearsing()) {
      rehearse_compute(this->lmp, *this->temperature);
      return {};
    }
    this->system().fetch_sums();
    Base::take_results();
    for (Compute* compute : {this->temperature, this->pressure})
      this->pstyle == isotropic ? void(compute->compute_scalar()) : compute->compute_vector();
    this->pressure->addstep(this->update->ntimestep + 1);
    this->couple();
    return {this->p_current[0], this->p_current[1], this->p_current[2]};
  }

  /// Calls `pair(member, scalar)` for each number that changes in a run, as the CPU style and as the device keep it.
  template <typename Pair>
  void pair_members(const Pair& pair) {
    const auto pair_chain = [&](int chain, int links, double* position, double* velocity, double* acceleration,
                                double* mass) {
      for (int link = 0; link < links; ++link) {
        pair(position[link], state_.chains[chain].position[link]);
        pair(velocity[link], state_.chains[chain].velocity[link]);
        pair(acceleration[link], state_.chains[chain].acceleration[link]);
        pair(mass[link], state_.chains[chain].mass[link]);
      }
    };
    pair_chain(TRANSLATION_CHAIN, thermostat_links(), this->eta_t, this->eta_dot_t, this->f_eta_t, this->q_t);
    pair_chain(ROTATION_CHAIN, thermostat_links(), this->eta_r, this->eta_dot_r, this->f_eta_r, this->q_r);
    pair_chain(PISTON_CHAIN, barostat_links(), this->eta_b, this->eta_dot_b, this->f_eta_b, this->q_b);
    pair(this->t_target, state_.target);
    if (!has_barostat()) return;
    pair(this->p_hydro, state_.hydrostatic_target);
    pair(this->mtk_term2, state_.mtk_rate);
    for (int axis = 0; axis < 3; ++axis) {
      pair(this->p_current[axis], state_.pressure[axis]);
      pair(this->p_target[axis], state_.pressure_target[axis]);
      pair(this->epsilon[axis], state_.strain[axis]);
      pair(this->epsilon_dot[axis], state_.strain_rate[axis]);
      pair(this->epsilon_mass[axis], state_.piston_mass[axis]);
    }
  }

  void describe_chain(int chain, int links, double weight, double frequency) {
    state_.chains[chain].links = links;
    state_.chains[chain].weight = weight;
    state_.chains[chain].period_squared = 1 / (frequency * frequency);
  }

  void describe_piston() {
    const int dimensions = this->domain->dimension;
    state_.gauge = gauge_of(this->lmp, *this->temperature, this->pstyle, this->pcouple);
    state_.controlled_axes = this->pdim;
    describe_chain(PISTON_CHAIN, barostat_links(), dimensions * dimensions, this->p_freq_max);
    for (int axis = 0; axis < 3; ++axis) {
      if (this->p_flag[axis] == 0) continue;
      state_.pressure_start[axis] = this->p_start[axis];
      state_.pressure_stop[axis] = this->p_stop[axis];
      state_.period_squared[axis] = 1 / (this->p_freq[axis] * this->p_freq[axis]);
    }
  }

  // Host code may have changed any setting since the host caught up.
  void hand_to_device() {
    if (std::exchange(is_ahead_, true)) return;
    state_ = {};
    state_.gauge.energy_unit = this->force->mvv2e;
    state_.gauge.boltzmann = this->force->boltz;
    state_.half_step = this->dtq;
    state_.degrees_of_freedom = this->g_f;
    state_.loops = this->t_iter;
    state_.part_count = this->t_order;
    std::copy_n(this->wdti1, this->t_order, state_.parts);
    state_.start = this->tstat_flag != 0 ? this->t_start : this->t_target;
    state_.stop = this->tstat_flag != 0 ? this->t_stop : this->t_target;
    // Without any body, the CPU style leaves these two chains at rest.
    if (this->tstat_flag != 0 && this->g_f != 0) {
      describe_chain(TRANSLATION_CHAIN, thermostat_links(), this->nf_t, this->t_freq);
      describe_chain(ROTATION_CHAIN, thermostat_links(), this->nf_r, this->t_freq);
    }
    if (has_barostat()) describe_piston();
    pair_members([](const double& member, double& scalar) { scalar = member; });
    thermostat().set_state(state_);
  }

  std::optional<BodyThermostat> thermostat_;
  BodyCouplingState state_{};
  /// This is true while the CPU style's members are stale.
  bool is_ahead_ = false;
  bool gauges_pressure_ = false;
  bool may_have_other_bodies_ = false;
  Measurement measurement_;
};

}  // namespace mdaccel::lammps
