#pragma once

#include "fix_ehex.h"
#include "lammps/core/fixes/heat/heat_fix.h"
#include "lammps/rigid/shake.h"
#include "lib/ops/heat.h"

namespace mdaccel::lammps {

/// This is fix ehex. It tests each atom's position wrapped into the box or, with `com`, that of the center of mass of
/// its cluster. With `constrain`, fix shake or fix rattle then mends the forces for the new velocities.
class Ehex : public HeatFix<LAMMPS_NS::FixEHEX> {
 public:
  using HeatFix::HeatFix;

  std::string unsupported_reason(const DataMaskSurvey& survey) const override {
    if (constrains_) {
      auto* partner = dynamic_cast<DeviceFix*>(constraining_fix());
      if (partner == nullptr || !partner->attach(LAMMPS_NS::FixGPU::find_session(lmp)) ||
          !partner->unsupported_reason(survey).empty())
        return "sharing clusters with a fix on the host";
    }
    return HeatFix::unsupported_reason(survey);
  }

  void end_of_step() override {
    if (auto* owner = constrains_ && !on_device() ? dynamic_cast<ClusterOwner*>(constraining_fix()) : nullptr)
      owner->renew_host_list();
    HeatFix::end_of_step();
  }

 private:
  // A region may have the name of a keyword.
  bool has_keyword(const char* keyword) const {
    for (std::size_t k = 2; k < words().size(); k += words()[k] == "region" ? 2 : 1) {
      if (words()[k] == keyword) return true;
    }
    return false;
  }

  // The CPU style has made sure that there is just one.
  Fix* constraining_fix() const {
    for (Fix* fix : fixes_of(*modify)) {
      const std::string name = plain_name(fix->style);
      if (name == "shake" || name == "rattle") return fix;
    }
    return nullptr;
  }

  void heat_on_device() override {
    if (!constrains_) return heat_atoms(nullptr);
    auto& owner = dynamic_cast<ClusterOwner&>(*constraining_fix());
    dynamic_cast<DeviceFix&>(owner).run_on_device([&] {
      heat_atoms(takes_clusters_ ? &owner.constraints().find_centers_of_mass(group_bits()) : nullptr);
      owner.mend_forces();
    });
  }

  void heat_atoms(const Buffer* centers) {
    HeatSource::Settings settings = settings_for(constant_power());
    settings.is_ehex = 1;
    settings.moves_atoms = is_plain_hex_ ? 0 : 1;
    add_heat(settings, [&](Task& task) {
      if (centers != nullptr) ops::select_whole_clusters(task, *centers);
      if (given_region() != nullptr)
        ops::select_wrapped_inside(task, centers, [&] { add_region_test(task, *given_region()); });
    });
  }

  const bool constrains_ = has_keyword("constrain");
  const bool takes_clusters_ = has_keyword("com");
  const bool is_plain_hex_ = has_keyword("hex");
};

}  // namespace mdaccel::lammps
