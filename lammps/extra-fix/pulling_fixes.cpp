// These are fix drag and fix spring/rg. The equations are in lib/ops/pulling.h.
#include "fix_drag.h"
#include "fix_spring_rg.h"
#include "group.h"
#include "lammps/core/fixes/force_fix.h"
#include "lammps/core/private_members.h"
#include "lammps/extra-fix/styles.h"
#include "lib/ops/pulling.h"
#include "lib/step/kept_sums.h"

namespace mdaccel::lammps {
namespace {

/// This is fix drag, which inherits its parsing and set-up. Its vector is the total force that it adds.
class Drag : public ForceFix<LAMMPS_NS::FixDrag> {
 public:
  using ForceFix::ForceFix;

 private:
  void apply(int /*vflag*/) override {
    const int axes = axis_bits(words()[0] != "NULL", words()[1] != "NULL", words()[2] != "NULL");
    totals_.push_back(for_each_atom([&](Task& task) {
      ops::drag_to_point(task, {number_at(0), number_at(1), number_at(2)}, axes, number_at(3), number_at(4));
    }));
  }
};

MDACCEL_OPEN_MEMBER(FixSpringRG, k, double);
MDACCEL_OPEN_MEMBER(FixSpringRG, rg0, double);
MDACCEL_OPEN_MEMBER(FixSpringRG, masstotal, double);

/// This is fix spring/rg. It inherits the radius that it aims at, which is also its output, and restarts.
class GyrationSpring : public FixOnDevice<LAMMPS_NS::FixSpringRG> {
 public:
  using FixOnDevice::FixOnDevice;

  bool allows_timestep_on_device() const override { return true; }
  bool can_rehearse() const override { return true; }

  void init() override {
    FixOnDevice::init();
    group->xcm(igroup, masstotal_of(*this), origin_.data());
  }

  void post_force(int vflag) override {
    if (!on_device()) return FixSpringRG::post_force(vflag);
    const Vec3 origin = system().context().format().precision == Precision::single ? center() : origin_;
    const ScalarPlace gyration = gyration_.value().keep(sum_about(origin));
    const ops::GyrationSpring spring{k_of(*this), rg0_of(*this), group->dynamic[igroup] != 0 ? 0 : masstotal_of(*this)};
    for_each_atom([&](Task& task) { ops::restrain_gyration(task, spring, origin, gyration); });
  }

 private:
  bool plan_ahead(const Placement& /*placement*/) override {
    if (!gyration_) gyration_.emplace(system().program());
    return true;
  }

  ReductionResult sum_about(const Vec3& origin) {
    return for_each_atom([&](Task& task) { ops::sum_gyration(task, origin); });
  }

  /// Returns the present center of mass, after a wait. Floats would lose the radius of a group that has wandered far.
  Vec3 center() {
    const ReductionResult sums = sum_about(origin_);
    Vec3 found = origin_;
    for (int axis = 0; axis < 3 && sums[3] > 0; ++axis)
      found[axis] += system().context().format().length_unit * sums[axis] / sums[3];
    return found;
  }

  /// This is the center of mass at the set-up.
  Vec3 origin_{};
  std::optional<KeptSums> gyration_;
};

}  // namespace

void add_pulling_fixes(LAMMPS* lmp) {
  add_fix<Drag>(lmp, "drag");
  add_fix<GyrationSpring>(lmp, "spring/rg");
}

}  // namespace mdaccel::lammps
