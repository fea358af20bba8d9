// This file binds fix adapt and fix adapt/fep.
#pragma once

#include "lammps/core/bind/device_fix.h"
#include "lammps/core/bind/registry.h"
#include "lammps/core/bind/scheduled_fix.h"

namespace mdaccel::lammps {

/// Lets the CPU style change the force styles' coefficients, and sends only those to the device. A pair style's travel
/// with the recorded step, so the host need not wait for them.
template <typename CpuStyle>
class Adapt : public FixOnDevice<CpuStyle>, public ScheduledFix {
 public:
  Adapt(LAMMPS* lmp, int count, char** words) : FixOnDevice<CpuStyle>(lmp, count, words) {
    const std::optional<std::string> after = this->value_of("after");
    delay_ = after && LAMMPS_NS::utils::logical(FLERR, *after, false, lmp) != 0 ? 1 : 0;
  }

  std::string unsupported_reason(const DataMaskSurvey& /*survey*/) const override {
    const ForcePlacement placement(this->lmp);
    for (const Adaptation& one : adaptations_of(*this)) {
      if (one.kind == "atom") return "a change of the atoms' own attributes";
      for (const ForcePlacement::Style& style : placement.styles()) {
        if (style.name == one.style && style.side == ForcePlacement::Side::host) return style.name + " in this run";
      }
    }
    return "";
  }

  bool can_rehearse() const override { return true; }
  int rare_hooks() const override { return LAMMPS_NS::FixConst::PRE_FORCE; }
  int hooks_due(bigint step) const override {
    return this->nevery > 0 && (step - delay_) % this->nevery == 0 ? rare_hooks() : 0;
  }

  void pre_force(int vflag) override {
    if (this->is_rehearsing()) return;
    const std::shared_ptr<Session> present = LAMMPS_NS::FixGPU::find_session(this->lmp);
    const auto change = [&] { CpuStyle::pre_force(vflag); };
    present ? present->adapt(change) : change();
  }

 private:
  // The other styles keep one set of coefficients, which the recorded steps still need.
  bool plan_ahead(const Placement& /*placement*/) override {
    const std::vector<Adaptation> all = adaptations_of(*this);
    return std::all_of(all.begin(), all.end(), [](const Adaptation& one) { return one.kind == "pair"; });
  }

  /// With `after yes`, fix adapt/fep acts one step late.
  int delay_ = 0;
};

/// Registers fix adapt or adapt/fep as `name`/gpu, which takes a force style's name with or without the suffix.
template <typename CpuStyle>
void add_adapt(LAMMPS* lmp, const std::string& name) {
  add_fix<Adapt<CpuStyle>>(lmp, name, HostUses{0, attributes});
  fix_factories(lmp).set(name + "/gpu", [](LAMMPS* instance, int count, char** words) {
    CommandWords command(count, words);
    drop_suffixes_of_force_styles(instance, command);
    return create_under_plain_name<Adapt<CpuStyle>, Fix>(instance, count, command.pointers());
  });
  declare_fix_trait(lmp, name, FixTrait::adds_no_early_forces);
  declare_fix_trait(lmp, name, FixTrait::adapts_coefficients);
}

}  // namespace mdaccel::lammps
