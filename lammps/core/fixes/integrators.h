// These are the two families of integrators, for point particles and for particles that rotate.
#pragma once

#include "fix_nh.h"
#include "lammps/core/fixes/coupled_fix.h"
#include "lib/methods/couplings.h"

namespace mdaccel::lammps {

/// Moves the loops of fix nve, or of a style like it, to the device. The time steps dtv = dt and dtf = ftm2v dt / 2 are
/// inherited.
///   initial_integrate: v += dtf f / m, then x += dtv v
///   final_integrate:   v += dtf f / m
template <typename CpuStyle>
class VelocityVerlet : public FixOnDevice<CpuStyle> {
 public:
  using FixOnDevice<CpuStyle>::FixOnDevice;

  bool can_rehearse() const override { return true; }

  void initial_integrate(int vflag) override {
    if (!this->on_device()) return CpuStyle::initial_integrate(vflag);
    this->for_each_atom([&](Task& task) {
      add_kick(task);
      add_drift(task);
    });
  }

  void final_integrate() override {
    if (!this->on_device()) return CpuStyle::final_integrate();
    this->for_each_atom([&](Task& task) { add_kick(task); });
  }

 protected:
  bool plan_ahead(const Placement& /*placement*/) override { return true; }
  /// Adds the half step of the velocities to a task.
  virtual void add_kick(Task& task) { ops::kick(task, this->dtf); }
  /// Adds the whole step of the positions to a task.
  virtual void add_drift(Task& task) { ops::drift(task, this->dtv); }
};

/// This is the base of fix nvt, npt, nph and their variants. The Nose-Hoover chains, the barostat and the box are
/// inherited from FixNH and stay on the host; only its loops over atoms are replaced. The equations of motion are those
/// of Shinoda, Shiga, and Mikami, Phys Rev B, 69, 134103 (2004). The integrator follows Tuckerman, Alejandre,
/// Lopez-Rendon, Jochim, and Martyna, J Phys A: Math Gen, 39, 5629 (2006).
template <typename CpuStyle>
class NoseHoover : public CoupledFix<CpuStyle> {
 public:
  using CoupledFix<CpuStyle>::CoupledFix;

  std::string unsupported_reason(const DataMaskSurvey& survey) const override {
    if (this->pstat_flag != 0 && has_bodies_on_host(*this, this->rfix, survey)) return bodies_on_host;
    const std::string common = CoupledFix<CpuStyle>::unsupported_reason(survey);
    // Its computes run in mid-hook, when the host's atoms are stale again.
    return common.empty() && this->data_mask(survey).copies_atoms() ? "a region whose variables may read atoms"
                                                                    : common;
  }

  bool can_rehearse() const override { return true; }

  // A rehearsal has the loops over atoms in the CPU style's order, without the chains and the piston between them.
  void initial_integrate(int vflag) override {
    if (!this->is_rehearsing()) return CpuStyle::initial_integrate(vflag);
    rehearse_thermostat();
    if (this->pstat_flag != 0) {
      this->measure_temperature();
      nh_v_press();
    }
    nve_v();
    if (this->pstat_flag != 0) remap();
    nve_x();
    if (this->pstat_flag != 0) remap();
  }

  void final_integrate() override {
    if (!this->is_rehearsing()) return CpuStyle::final_integrate();
    nve_v();
    // The CPU style renews a bias after a rebuild, so every other step stands for one.
    rehearses_rebuild_ = !rehearses_rebuild_;
    if (this->has_bias() && rehearses_rebuild_) this->measure_temperature();
    if (this->pstat_flag != 0) nh_v_press();
    this->measure_temperature();
    rehearse_thermostat();
  }

  // The CPU style flips at a tilt of 0.6 box lengths.
  bool flips_box() const override {
    const BoxMatrix edges = edges_of(this->box());
    return std::max({std::abs(edges[3]) / edges[0], std::abs(edges[4]) / edges[0], std::abs(edges[5]) / edges[1]}) >
           0.599;
  }

 protected:
  /// Adds the half step of the velocities to a task.
  virtual void add_kick(Task& task) { ops::kick(task, this->dtf); }
  /// Adds the whole step of the positions to a task.
  virtual void add_drift(Task& task) { ops::drift(task, this->dtv); }

  std::array<const Compute*, 2> computes() const override {
    return {this->temperature, this->pstat_flag != 0 ? this->pressure : nullptr};
  }

  void nve_v() override {
    if (!this->on_device()) return CpuStyle::nve_v();
    this->for_each_atom([&](Task& task) { add_kick(task); });
  }

  void nve_x() override {
    if (!this->on_device()) return CpuStyle::nve_x();
    this->for_each_atom([&](Task& task) { add_drift(task); });
  }

  void nh_v_temp() override {
    // NOLINTNEXTLINE(bugprone-parent-virtual-call): SLLOD's version is private, and its subclass replaces this one
    this->on_device() ? this->scale_thermal_velocities(this->factor_eta) : LAMMPS_NS::FixNH::nh_v_temp();
  }

  void nh_v_press() override {
    if (!this->on_device()) return CpuStyle::nh_v_press();
    const double* rate = this->omega_dot;
    const double shears = this->p_flag[3] != 0 || this->p_flag[4] != 0 || this->p_flag[5] != 0 ? 1 : 0;
    const BoxMatrix map =
        barostat_velocity_map({rate[0], rate[1], rate[2], shears * rate[5], shears * rate[4], shears * rate[3]},
                              this->mtk_term2, this->dthalf);
    this->for_each_thermal_atom([&](Task& task) { ops::map_velocity(task, map); });
  }

  void remap() override {
    if (!this->on_device()) return CpuStyle::remap();
    carry_atoms(this->lmp, this->system(), this->allremap != 0 ? 0 : this->dilate_group_bit, [&] {
      const Temporarily no_atoms(this->atom->nlocal, 0);
      CpuStyle::remap();
    });
  }

 private:
  void rehearse_thermostat() {
    for (int loop = 0; this->tstat_flag != 0 && loop < this->nc_tchain; ++loop) nh_v_temp();
  }

  bool rehearses_rebuild_ = false;
};

/// This is the /sphere or /asphere variant of a Nose-Hoover fix. Its thermostat also acts on the rotation, through
/// `scale_rotation`.
template <typename CpuStyle, void (*scale_rotation)(Task&, double)>
class TurningNoseHoover : public NoseHoover<CpuStyle> {
 public:
  using NoseHoover<CpuStyle>::NoseHoover;

 protected:
  void nh_v_temp() override {
    if (!this->on_device())
      return CpuStyle::nh_v_temp();  // NOLINT(bugprone-parent-virtual-call): the parent's is for points
    NoseHoover<CpuStyle>::nh_v_temp();
    this->for_each_atom([&](Task& task) { scale_rotation(task, this->factor_eta); });
  }
};

}  // namespace mdaccel::lammps
