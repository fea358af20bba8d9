#include "fix_heat.h"
#include "group.h"
#include "input.h"
#include "lammps/core/bind/placement.h"
#include "lammps/core/fixes/heat/heat_fix.h"
#include "lammps/core/styles.h"
#include "lib/ops/selection.h"
#include "variable.h"

namespace mdaccel::lammps {
namespace {

/// This is fix heat, whose power is a number or an equal-style variable. It tests the atoms where they are, even if
/// they have left the box since the last rebuild.
class Heat : public HeatFix<LAMMPS_NS::FixHeat> {
 public:
  using HeatFix::HeatFix;

  std::string unsupported_reason(const DataMaskSurvey& survey) const override {
    if (variable_index() >= 0 && input->variable->equalstyle(variable_index()) == 0)
      return "the per-atom variable " + words()[1].substr(2);
    return HeatFix::unsupported_reason(survey);
  }

  // Without a region, the CPU style goes through the run with the mass that the group has now.
  void init() override {
    HeatFix::init();
    fixed_mass_ = given_region() == nullptr ? group->mass(igroup) : 0;
  }

 private:
  bool has_variable() const { return words()[1].rfind("v_", 0) == 0; }
  int variable_index() const { return has_variable() ? input->variable->find(words()[1].c_str() + 2) : -1; }

  double power() {
    if (!has_variable()) return constant_power();
    if (is_rehearsing()) return 0;
    modify->clearstep_compute();
    const double value = input->variable->compute_equal(variable_index());
    modify->addstep_compute(update->ntimestep + nevery);
    return value;
  }

  void heat_on_device() override {
    HeatSource::Settings settings = settings_for(power());
    settings.motion_unit = force->mvv2e * force->ftm2v;
    settings.fixed_mass = fixed_mass_;
    const auto select = [this](Task& task) {
      if (given_region() == nullptr) return;
      add_region_test(task, *given_region());
      ops::select_inside(task);
    };
    const HeatSource::Addition own{group_bits(), select, settings};
    if (const std::optional<Postponed> earlier = std::exchange(postponed_, std::nullopt))
      return start_addition().add_heat_after(*earlier->source, earlier->addition, own);
    if (follower_ == nullptr || !follower_->runs_ahead()) return add_heat(settings, select);
    follower_->postponed_ = {&start_addition(), own};
  }

  // A source and a sink usually come in a row, and then share their launches.
  bool plan_ahead(const Placement& placement) override {
    postponed_.reset();
    follower_ = nullptr;
    const auto& fixes = placement.fixes();
    const auto own = std::find_if(fixes.begin(), fixes.end(), [&](const auto& placed) { return placed.fix == this; });
    const auto next = std::find_if(own + 1, fixes.end(), [](const auto& placed) {
      return (placed.hooks & LAMMPS_NS::FixConst::END_OF_STEP) != 0;
    });
    if (can_advance_scalars(session()) && next != fixes.end() && next->fix->nevery == nevery &&
        next->data_mask.reads == 0)
      follower_ = dynamic_cast<Heat*>(next->on_device);
    return HeatFix::plan_ahead(placement);
  }

  /// Holds an addition that the fix before this one has left to it.
  struct Postponed {
    HeatSource* source;
    HeatSource::Addition addition;
  };

  double fixed_mass_ = 0;
  /// This is the next fix to act at the end of a step, if it can record this one's addition with its own.
  Heat* follower_ = nullptr;
  std::optional<Postponed> postponed_;
};

}  // namespace

void add_heat(LAMMPS* lmp) { add_fix<Heat>(lmp, "heat"); }

}  // namespace mdaccel::lammps
