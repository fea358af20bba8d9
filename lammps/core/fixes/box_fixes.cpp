// The Nose-Hoover family, and the other fixes that change the box. The box itself stays the CPU styles' business.
#include "fix_deform.h"
#include "fix_nph.h"
#include "fix_npt.h"
#include "fix_nvt.h"
#include "fix_nvt_sllod.h"
#include "fix_press_berendsen.h"
#include "lammps/core/fixes/integrators.h"
#include "lammps/core/host_differences.h"
#include "lammps/core/styles.h"
#include "lib/couplings.h"

namespace mdaccel::lammps {
namespace {

template <typename CpuStyle>
class Sllod : public NoseHoover<CpuStyle> {
 public:
  Sllod(LAMMPS* lmp, int count, char** words)
      : NoseHoover<CpuStyle>(lmp, count, words),
        shears_the_flow_too_(LAMMPS_NS::utils::logical(FLERR, this->value_of("psllod").value_or("no"), false, lmp) !=
                             0) {}

  std::string obstacle(const NeedsSurvey& survey) const override {
    const bool is_reversible = differences::has_reversible_sllod && this->value_of("integrator") != "legacy";
    return is_reversible ? "the reversible integrator" : NoseHoover<CpuStyle>::obstacle(survey);
  }

 private:
  // Where the CPU style's version is private, the host gets this one too.
  void nh_v_temp() override {
    if constexpr (differences::has_reversible_sllod) {
      if (!this->on_device()) return CpuStyle::nh_v_temp();  // NOLINT(bugprone-parent-virtual-call): SLLOD's own
    }
    if (plain_name(this->temperature->style) != "temp/deform") this->temperature->compute_scalar();
    const Triangle gradient = per_length(view_edge_rates(this->lmp), this->box());
    const Triangle of_thermal = sllod_velocity_map(this->factor_eta, gradient, this->dthalf);
    const Triangle of_flow = shears_the_flow_too_ ? sllod_velocity_map(0, gradient, this->dthalf) : Triangle{};
    if (!this->on_device()) return map_on_host(of_thermal, of_flow);
    this->for_each_thermal_atom([&](Task& task) {
      ops::map_velocity(task, of_thermal);
      if (shears_the_flow_too_) ops::add_mapped_bias(task, of_flow);
    });
  }

  void map_on_host(const Triangle& of_thermal, const Triangle& of_flow) {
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

  bool shears_the_flow_too_;
};

class BerendsenBarostat : public CoupledFix<LAMMPS_NS::FixPressBerendsen> {
 public:
  using CoupledFix::CoupledFix;

  std::string obstacle(const NeedsSurvey& survey) const override {
    return rfix.empty() ? CoupledFix::obstacle(survey) : rigid_bodies;
  }

  void end_of_step() override {
    if (!on_device()) return FixPressBerendsen::end_of_step();
    // LAMMPS numbers the isotropic style 0.
    for (Compute* compute : {temperature, pressure})
      pstyle == 0 ? void(compute->compute_scalar()) : compute->compute_vector();
    pressure->addstep(update->ntimestep + 1);
    couple();
    for (int axis = 0; axis < 3; ++axis) {
      if (p_flag[axis] == 0) continue;
      p_target[axis] = ramp(p_start[axis], p_stop[axis]);
      dilation[axis] = berendsen_dilation(p_current[axis], p_target[axis], update->dt / p_period[axis], bulkmodulus);
    }
    carry_atoms(lmp, system(), allremap != 0 ? 0 : group_bits(), [&] {
      const Temporarily no_atoms(atom->nlocal, 0);
      remap();
    });
  }

 private:
  std::array<const Compute*, 2> computes() const override { return {temperature, pressure}; }
};

class Deform : public FixOnDevice<LAMMPS_NS::FixDeform> {
 public:
  using FixOnDevice::FixOnDevice;

  std::string obstacle(const NeedsSurvey& /*survey*/) const override { return rfix.empty() ? "" : rigid_bodies; }
  bool flips_box() const override { return flip != 0; }

  void end_of_step() override {
    if (!on_device() || remapflag != LAMMPS_NS::Domain::X_REMAP) return FixDeform::end_of_step();
    carry_atoms(lmp, system(), group_bits(), [&] {
      const Temporarily leaves_atoms(remapflag, static_cast<int>(LAMMPS_NS::Domain::NO_REMAP));
      FixDeform::end_of_step();
    });
  }
};

}  // namespace

void add_box_fixes(LAMMPS* lmp) {
  add_fix<NoseHoover<LAMMPS_NS::FixNVT>>(lmp, "nvt");
  add_fix<NoseHoover<LAMMPS_NS::FixNPT>>(lmp, "npt");
  add_fix<NoseHoover<LAMMPS_NS::FixNPH>>(lmp, "nph");
  add_fix<Sllod<LAMMPS_NS::FixNVTSllod>>(lmp, "nvt/sllod");
  add_fix<BerendsenBarostat>(lmp, "press/berendsen");
  add_fix<Deform>(lmp, "deform");
}

}  // namespace mdaccel::lammps
