#pragma once

#include "lammps/core/fixes/gauges.h"
#include "lammps/core/fixes/integrators.h"
#include "lib/methods/nose_hoover.h"

namespace mdaccel::lammps {

/// This is fix nvt, npt or nph. Where it can, it advances the chains, the piston and the box on the device too, and
/// hands them back to FixNH's members whenever the host catches up. Output and restart files are thus inherited.
template <typename CpuStyle>
class PointNoseHoover : public NoseHoover<CpuStyle> {
 public:
  using NoseHoover<CpuStyle>::NoseHoover;

  void initial_integrate(int vflag) override {
    if (!this->on_device() || !integrator_) return NoseHoover<CpuStyle>::initial_integrate(vflag);
    hand_to_device();
    integrator_->initial_integrate(progress_of(this->lmp));
    if (this->pstat_flag == 0 || this->is_rehearsing()) return;
    use_virial(this->lmp, *this->pressure);
    measurement_ = {this->update->ntimestep, this->pstyle == isotropic, this->pstyle != isotropic};
  }

  void final_integrate() override {
    if (!this->on_device() || !integrator_) return NoseHoover<CpuStyle>::final_integrate();
    hand_to_device();
    integrator_->final_integrate();
    measurement_ = {this->update->ntimestep, true, this->pstat_flag != 0 && this->pstyle != isotropic};
  }

  void take_results() override {
    if (!std::exchange(is_ahead_, false)) return;
    state_ = integrator_.value().state();
    pair_members([](double& member, const double& scalar) { member = scalar; });
    this->tdof = this->temperature->dof;
    if (this->tstat_flag != 0) this->ke_target = this->tdof * this->boltz * this->t_target;
    std::exchange(measurement_, {}).hand_to(this->lmp, *this->temperature, state_.measured);
  }

 private:
  bool plan_ahead(const Placement& placement) override {
    const bool has_barostat = this->pstat_flag != 0;
    const bool can = can_advance_scalars(this->session()) && can_gauge_temperature(*this->temperature) &&
                     std::max(this->mtchain, this->mpchain) <= MOST_LINKS && !this->has_word("isochoric") &&
                     (!has_barostat || can_gauge_pressure(this->lmp, placement, *this->pressure, *this->temperature,
                                                          LAMMPS_NS::FixConst::FINAL_INTEGRATE));
    is_ahead_ = false;
    measurement_ = {};
    if (!can) {
      integrator_.reset();
      return false;
    }
    if (!integrator_) integrator_.emplace(this->system());
    state_ = {};
    if (has_barostat) store(virial_on_host(this->lmp, *this->pressure), state_.virial);
    for (const Fix* bodies : this->rfix) {
      for (int k = 0; k < 6 && bodies->thermo_virial != 0; ++k) state_.virial_of_bodies[k] += bodies->virial[k];
    }
    if (!this->rfix.empty()) MPI_Allreduce(MPI_IN_PLACE, state_.virial_of_bodies, 6, MPI_DOUBLE, MPI_SUM, this->world);
    return true;
  }

  // LAMMPS has the tilts in the order yz, xz, xy.
  static int voigt(int k) { return k < 3 ? k : 8 - k; }

  /// Calls `pair(member, scalar)` for each number that changes in a run, as FixNH and as the device keep it.
  template <typename Pair>
  void pair_members(const Pair& pair) {
    pair(this->t_current, state_.temperature);
    pair(this->t_target, state_.target);
    const auto pair_chain = [&](auto& chain, double* position, double* velocity, double* acceleration, double* mass) {
      for (int link = 0; link < chain.links; ++link) {
        pair(position[link], chain.position[link]);
        pair(velocity[link], chain.velocity[link]);
        pair(acceleration[link], chain.acceleration[link]);
        pair(mass[link], chain.mass[link]);
      }
    };
    pair_chain(state_.thermostat, this->eta, this->eta_dot, this->eta_dotdot, this->eta_mass);
    pair_chain(state_.barostat, this->etap, this->etap_dot, this->etap_dotdot, this->etap_mass);
    if (this->pstat_flag == 0) return;
    auto& piston = state_.piston;
    pair(this->p_hydro, piston.hydrostatic_target);
    pair(this->vol0, piston.reference_volume);
    for (int k = 0; k < 6; ++k) {
      pair(this->p_target[voigt(k)], piston.target[k]);
      pair(this->omega[voigt(k)], piston.strain[k]);
      pair(this->omega_dot[voigt(k)], piston.strain_rate[k]);
      pair(this->h0_inv[voigt(k)], piston.reference_inverse[k]);
      if (this->deviatoric_flag != 0) pair(this->sigma[voigt(k)], piston.sigma[k]);
    }
  }

  void describe_piston() {
    auto& piston = state_.piston;
    int controlled = 0;
    for (int k = 0; k < 6; ++k) {
      const bool is_controlled = this->p_flag[voigt(k)] != 0;
      controlled += is_controlled ? 1 : 0;
      piston.start[k] = this->p_start[voigt(k)];
      piston.stop[k] = this->p_stop[voigt(k)];
      piston.mass[k] = is_controlled ? this->omega_mass[voigt(k)] : 0;
      piston.inverse_mass[k] = is_controlled ? 1 / piston.mass[k] : 0;
    }
    std::copy_n(this->fixedpoint, 3, piston.fixed_point);
    piston.per_axis = this->pdim > 0 ? 1.0 / this->pdim : 0;
    piston.mtk_weight = this->mtk_flag != 0 ? piston.per_axis / static_cast<double>(this->atom->natoms) : 0;
    piston.degrees_of_freedom = this->pstyle == isotropic ? 1 : controlled;
    piston.drag = this->pdrag_factor;
    piston.steps_between_references = this->nreset_h0;
    piston.scaled_tilts = axis_bits(this->scalexy != 0, this->scalexz != 0, this->scaleyz != 0);
    piston.is_isotropic = this->pstyle == isotropic;
    piston.is_triclinic = this->pstyle == triclinic;
    piston.is_deviatoric = this->deviatoric_flag;
    state_.gauge = gauge_of(this->lmp, *this->temperature, this->pstyle, this->pcouple);
    state_.barostat.links = this->mpchain;
    state_.barostat.loops = this->nc_pchain;
    state_.barostat.drag = this->pdrag_factor;
  }

  // Host code may have changed any setting since the host caught up, as fix dt/reset does.
  void hand_to_device() {
    if (std::exchange(is_ahead_, true)) return;
    state_.gauge = gauge_of(this->lmp, *this->temperature);
    state_.half_step = this->dthalf;
    state_.has_thermostat = this->tstat_flag;
    state_.has_barostat = this->pstat_flag;
    if (this->pstat_flag != 0) describe_piston();
    if (this->tstat_flag != 0) {
      state_.start = this->t_start;
      state_.stop = this->t_stop;
      state_.period_squared = 1 / (this->t_freq * this->t_freq);
      state_.thermostat.links = this->mtchain;
      state_.thermostat.loops = this->nc_tchain;
      state_.thermostat.drag = this->tdrag_factor;
    }
    pair_members([](const double& member, double& scalar) { scalar = member; });
    for (auto* chain : {&state_.thermostat, &state_.barostat}) {
      chain->time = this->dthalf / std::max(chain->loops, 1);
      for (int link = 0; link < chain->links; ++link)
        chain->inverse_mass[link] = chain->mass[link] > 0 ? 1 / chain->mass[link] : 0;
    }
    NoseHooverIntegrator& integrator = integrator_.value();
    integrator.atoms = coupled_atoms(*this, *this->temperature);
    integrator.integration = {this->dtv, this->dtf};
    integrator.dilated_groups = this->allremap != 0 ? 0 : this->dilate_group_bit;
    integrator.set_state(state_);
  }

  /// This is set for a run in which the scalars advance on the device.
  std::optional<NoseHooverIntegrator> integrator_;
  NoseHooverState state_{};
  /// This is true while FixNH's members are stale.
  bool is_ahead_ = false;
  Measurement measurement_;
};

}  // namespace mdaccel::lammps
