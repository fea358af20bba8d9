#include "fix_heat.h"
#include "group.h"
#include "input.h"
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
    add_heat(settings, [&](Task& task) {
      if (given_region() == nullptr) return;
      add_region_test(task, *given_region());
      ops::select_inside(task);
    });
  }

  double fixed_mass_ = 0;
};

}  // namespace

void add_heat(LAMMPS* lmp) { add_fix<Heat>(lmp, "heat"); }

}  // namespace mdaccel::lammps
