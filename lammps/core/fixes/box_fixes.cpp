// These are the Nose-Hoover family, and the other fixes that change the box.
#include "fix_box_relax.h"
#include "fix_deform.h"
#include "fix_nph.h"
#include "fix_npt.h"
#include "fix_nvt.h"
#include "fix_nvt_sllod.h"
#include "fix_press_berendsen.h"
#include "kspace.h"
#include "lammps/core/fixes/point_nose_hoover.h"
#include "lammps/core/fixes/sllod.h"
#include "lammps/core/styles.h"
#include "lib/methods/couplings.h"
#include "lib/methods/relaxation.h"

namespace mdaccel::lammps {
namespace {

/// This is fix press/berendsen. Where it can, it changes the box on the device. Otherwise it inherits that and
/// the coupling of the axes, and only remaps the atoms there. On each step an edge is scaled by
///   mu = (1 - (dt / Pdamp) (P_target - P) / modulus)^(1/3)
/// Berendsen, Postma, van Gunsteren, DiNola, Haak, J Chem Phys, 81, 3684 (1984).
class BerendsenBarostat : public CoupledFix<LAMMPS_NS::FixPressBerendsen> {
 public:
  using CoupledFix::CoupledFix;

  std::string unsupported_reason(const DataMaskSurvey& survey) const override {
    return has_bodies_on_host(*this, rfix, survey) ? bodies_on_host : CoupledFix::unsupported_reason(survey);
  }

  bool can_rehearse() const override { return true; }

  void end_of_step() override {
    if (!on_device()) return FixPressBerendsen::end_of_step();
    if (relaxation_) return relax_on_device();
    const int groups = allremap != 0 ? 0 : group_bits();
    if (is_rehearsing()) {
      measure_temperature();
      return carry_atoms(lmp, system(), groups, [] {});
    }
    for (Compute* compute : {temperature, pressure})
      pstyle == isotropic ? void(compute->compute_scalar()) : compute->compute_vector();
    pressure->addstep(update->ntimestep + 1);
    couple();
    for (int axis = 0; axis < 3; ++axis) {
      if (p_flag[axis] == 0) continue;
      p_target[axis] = ramp(p_start[axis], p_stop[axis]);
      dilation[axis] = berendsen_dilation(p_current[axis], p_target[axis], update->dt / p_period[axis], bulkmodulus);
    }
    carry_atoms(lmp, system(), groups, [&] {
      const Temporarily no_atoms(atom->nlocal, 0);
      remap();
    });
    if (kspace_flag != 0) force->kspace->setup();
  }

  void take_results() override {
    if (measurement_.step < 0) return;
    state_ = relaxation_.value().state();
    std::exchange(measurement_, {}).hand_to(lmp, *temperature, state_.measured);
  }

 private:
  std::array<const Compute*, 2> computes() const override { return {temperature, pressure}; }

  bool plan_ahead(const Placement& placement) override {
    measurement_ = {};
    relaxation_.reset();
    if (can_advance_scalars(session()) && can_gauge_temperature(*temperature) &&
        can_gauge_pressure(lmp, placement, *pressure, *temperature, LAMMPS_NS::FixConst::END_OF_STEP))
      relaxation_.emplace(system());
    return relaxation_.has_value();
  }

  void relax_on_device() {
    if (measurement_.step < 0) {
      state_.gauge = gauge_of(lmp, *temperature, pstyle, pcouple);
      relaxation_.value().set_state(state_);
    }
    if (!is_rehearsing()) use_virial(lmp, *pressure);
    PressureRelaxation::Settings settings{};
    for (int axis = 0; axis < 3; ++axis) {
      if (p_flag[axis] == 0) continue;
      settings.start[axis] = p_start[axis];
      settings.stop[axis] = p_stop[axis];
      settings.compliance[axis] = update->dt / p_period[axis] / bulkmodulus;
    }
    CoupledAtoms atoms = coupled_atoms(*this, *temperature);
    if (allremap != 0) atoms.groups = 0;
    relaxation_.value().relax(atoms, settings, progress_of(lmp));
    measurement_ = {update->ntimestep, pstyle == isotropic, pstyle != isotropic};
  }

  /// This is set for a run in which the device changes the box by itself.
  std::optional<PressureRelaxation> relaxation_;
  PressureRelaxation::Record state_{};
  Measurement measurement_;
};

/// This is fix deform. It inherits the box's path, flips included, and does `remap x` on the device.
class Deform : public FixOnDevice<LAMMPS_NS::FixDeform> {
 public:
  using FixOnDevice::FixOnDevice;

  std::string unsupported_reason(const DataMaskSurvey& survey) const override {
    return has_bodies_on_host(*this, rfix, survey) ? bodies_on_host : "";
  }
  bool flips_box() const override { return flip != 0; }
  bool can_rehearse() const override { return true; }

  void end_of_step() override {
    if (!on_device()) return FixDeform::end_of_step();
    const bool carries_atoms = remapflag == LAMMPS_NS::Domain::X_REMAP;
    const auto change_box = [&] {
      if (is_rehearsing()) return;
      const Temporarily leaves_atoms(remapflag, carries_atoms ? int{LAMMPS_NS::Domain::NO_REMAP} : remapflag);
      FixDeform::end_of_step();
    };
    if (!deformation_) return carries_atoms ? carry_atoms(lmp, system(), group_bits(), change_box) : change_box();
    // The host's box may be stale, but this fix reads only the faces that it has set itself.
    if (last_box_ && system().packed().box_is_on_device && !is_rehearsing()) set_host_box(lmp, *last_box_);
    change_box();
    deformation_->deform(path_through(last_box_.emplace(box())), progress_of(lmp),
                         axis_bits(dimflag[0] != 0, dimflag[1] != 0, dimflag[2] != 0),
                         carries_atoms ? std::optional(group_bits()) : std::nullopt);
  }

 private:
  /// Returns a path on which the faces are now those of `present`. Where they move steadily it is the same on every
  /// step, so that the launches can be replayed as a graph.
  BoxDeformation::Path path_through(const Box& present) const {
    BoxDeformation::Path path{};
    for (int axis = 0; axis < 3; ++axis) {
      if (dimflag[axis] == 0) continue;
      const auto follow = [&](Vec3 Box::*face, double start, double stop) {
        const double place = (present.*face)[axis];
        const double rounding = 2 * std::numeric_limits<double>::epsilon() * std::max(std::abs(start), std::abs(place));
        const bool is_steady = std::abs(ramp_over_run(lmp, start, stop) - place) <= rounding;
        (path.start.*face)[axis] = is_steady ? start : place;
        (path.stop.*face)[axis] = is_steady ? stop : place;
      };
      follow(&Box::low, set[axis].lo_start, set[axis].lo_stop);
      follow(&Box::high, set[axis].hi_start, set[axis].hi_stop);
    }
    return path;
  }

  // Tilts may flip, and a flow changes the velocities of wrapped atoms at rates that only the host knows.
  bool plan_ahead(const Placement& /*placement*/) override {
    deformation_.reset();
    last_box_.reset();
    if (can_advance_scalars(session()) && domain->triclinic == 0 && remapflag != LAMMPS_NS::Domain::V_REMAP)
      deformation_.emplace(system());
    return deformation_.has_value();
  }

  /// This is set for a run in which the box changes on the device.
  std::optional<BoxDeformation> deformation_;
  std::optional<Box> last_box_;
};

/// This is fix box/relax. It inherits the box's energy, its gradient and its path, and remaps the atoms on the device.
/// Parrinello and Rahman, J Appl Phys, 52, 7182 (1981).
class BoxRelax : public FixOnDevice<LAMMPS_NS::FixBoxRelax> {
 public:
  using FixOnDevice::FixOnDevice;

  bool computes_its_output() const override { return true; }

  std::string unsupported_reason(const DataMaskSurvey& /*survey*/) const override {
    const std::vector<Fix*> fixes = fixes_of(*modify);
    const auto has_bodies = [](const Fix* fix) { return fix->rigid_flag != 0; };
    return std::any_of(fixes.begin(), fixes.end(), has_bodies) ? bodies_on_host : "";
  }

  DataMask data_mask(const DataMaskSurvey& survey) const override {
    DataMask needed;
    for (const std::string* name : {&temperature_id_, &pressure_id_}) {
      if (const Compute* compute = modify->get_compute_by_id(*name)) needed |= survey.of_compute(*compute);
    }
    return needed;
  }

  // The CPU style keeps its computes private.
  int modify_param(int count, char** words) override {
    const int taken = FixBoxRelax::modify_param(count, words);
    if (taken == 2) (std::string_view(words[0]) == "temp" ? temperature_id_ : pressure_id_) = words[1];
    return taken;
  }

  // The CPU style must leave the solver to min_step, since it would set that up while the atoms are hidden.
  void init() override {
    use_plain_names_in_run(lmp);
    const Temporarily<LAMMPS_NS::KSpace*> no_solver(force->kspace, nullptr);
    FixOnDevice::init();
  }

  // On the device, the solver is set up once for a whole move.
  void min_step(double alpha, double* direction) override {
    if (!on_device()) {
      FixBoxRelax::min_step(alpha, direction);
      if (force->kspace != nullptr) force->kspace->setup();
      return;
    }
    carry_atoms(lmp, system(), value_of("dilate") == "partial" ? group_bits() : 0, [&] {
      const Temporarily no_atoms(atom->nlocal, 0);
      const Temporarily no_ghosts(atom->nghost, 0);
      FixBoxRelax::min_step(alpha, direction);
    });
  }

 private:
  std::string temperature_id_ = std::string(id) + "_temp";
  std::string pressure_id_ = std::string(id) + "_press";
};

}  // namespace

void add_box_fixes(LAMMPS* lmp) {
  add_fix<PointNoseHoover<LAMMPS_NS::FixNVT>>(lmp, "nvt", thermostatted_integrator_uses);
  add_fix<PointNoseHoover<LAMMPS_NS::FixNPT>>(lmp, "npt");
  add_fix<PointNoseHoover<LAMMPS_NS::FixNPH>>(lmp, "nph");
  add_fix<Sllod<LAMMPS_NS::FixNVTSllod>>(lmp, "nvt/sllod", thermostatted_integrator_uses);
  add_fix<BerendsenBarostat>(lmp, "press/berendsen");
  add_fix<Deform>(lmp, "deform");
  add_fix<BoxRelax>(lmp, "box/relax");
}

}  // namespace mdaccel::lammps
