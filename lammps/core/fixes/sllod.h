#pragma once

#include "lammps/core/fixes/integrators.h"
#include "lammps/core/host/host_differences.h"

namespace mdaccel::lammps {

/// This is fix nvt/sllod, which inherits its thermostat from FixNVTSllod. With c the thermal velocity, u the flow's
/// velocity and xi the thermostat's friction,
///   dc/dt = f / m - c . grad u - xi c
/// and `psllod yes` also subtracts u . grad u. The older integrator shears velocities in the thermostat's loop, and the
/// reversible one in the drift.
/// Evans and Morriss, Phys Rev A, 30, 1528 (1984). Daivis and Todd, J Chem Phys, 124, 194103 (2006).
template <typename CpuStyle>
class Sllod : public NoseHoover<CpuStyle> {
 public:
  Sllod(LAMMPS* lmp, int count, char** words)
      : NoseHoover<CpuStyle>(lmp, count, words),
        is_psllod_(LAMMPS_NS::utils::logical(FLERR, this->value_of("psllod").value_or("no"), /*do_abort=*/false, lmp) !=
                   0) {}

  std::string unsupported_reason(const DataMaskSurvey& survey) const override {
    const bool misses_atoms = this->temperature->igroup != 0 && this->temperature->igroup != this->igroup;
    return is_reversible() && misses_atoms ? "a flow that is measured on another group"
                                           : NoseHoover<CpuStyle>::unsupported_reason(survey);
  }

  // The reversible drift runs code of the CPU style.
  bool can_rehearse() const override { return !is_reversible(); }

 private:
  bool is_reversible() const { return differences::has_reversible_sllod && this->value_of("integrator") != "legacy"; }

  // The CPU style's drift is affine in position and velocity, so a few stand-ins show all of it.
  void add_drift(Task& task) override {
    if (!is_reversible()) return NoseHoover<CpuStyle>::add_drift(task);
    const Vec3 origin = this->box().low;
    const double length = this->domain->xprd;
    const double speed = length / this->dtv;
    ops::map_phase(task, origin, {length, length, length, speed, speed, speed}, [&](ops::Phase phase) {
      std::array<double*, 2> rows{phase.data(), phase.data() + 3};
      int every_group = ~0;
      const Temporarily count(this->atom->nlocal, 1);
      const Temporarily positions(this->atom->x, rows.data());
      const Temporarily velocities(this->atom->v, rows.data() + 1);
      const Temporarily groups(this->atom->mask, &every_group);
      for (int axis = 0; axis < 3; ++axis) phase[axis] += origin[axis];
      CpuStyle::nve_x();  // NOLINT(bugprone-parent-virtual-call): the host's loop
      for (int axis = 0; axis < 3; ++axis) phase[axis] -= origin[axis];
      return phase;
    });
  }

  // Where the CPU style's version is private, the host gets this one too.
  void nh_v_temp() override {
    if constexpr (differences::has_reversible_sllod) {
      if (!this->on_device()) return CpuStyle::nh_v_temp();  // NOLINT(bugprone-parent-virtual-call): SLLOD's own
      if (is_reversible()) return NoseHoover<CpuStyle>::nh_v_temp();
    }
    if (plain_name(this->temperature->style) != "temp/deform") this->measure_temperature();
    const BoxMatrix gradient = per_length(view_edge_rates(this->lmp), this->box());
    const BoxMatrix of_thermal = sllod_velocity_map(this->factor_eta, gradient, this->dthalf);
    const BoxMatrix of_flow = is_psllod_ ? sllod_velocity_map(0, gradient, this->dthalf) : BoxMatrix{};
    if (!this->on_device()) return map_on_host(of_thermal, of_flow);
    this->for_each_thermal_atom([&](Task& task) {
      ops::map_velocity(task, of_thermal);
      if (is_psllod_) ops::add_mapped_bias(task, of_flow);
    });
  }

  void map_on_host(const BoxMatrix& of_thermal, const BoxMatrix& of_flow) {
    for (int i = 0; i < this->atom->nlocal; ++i) {
      if ((this->atom->mask[i] & this->groupbit) == 0) continue;
      double* v = this->atom->v[i];
      const Vec3 whole{v[0], v[1], v[2]};
      this->temperature->remove_bias(i, v);
      const Vec3 thermal = times(of_thermal, {v[0], v[1], v[2]});
      const Vec3 flow = times(of_flow, {whole[0] - v[0], whole[1] - v[1], whole[2] - v[2]});
      for (int axis = 0; axis < 3; ++axis) v[axis] = thermal[axis] + flow[axis];
      this->temperature->restore_bias(i, v);
    }
  }

  bool is_psllod_;
};

}  // namespace mdaccel::lammps
