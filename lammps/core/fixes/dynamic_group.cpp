#include "fix_group.h"
#include "group.h"
#include "lammps/core/bind/formulas/with_formulas.h"
#include "lammps/core/host/host_regions.h"
#include "lammps/core/styles.h"
#include "lib/ops/values/groups.h"

namespace mdaccel::lammps {
namespace {

/// This is the fix behind `group dynamic`, whose own group is the parent. It inherits its checks and set-up.
class DynamicGroup : public WithFormulas<FixOnDevice<LAMMPS_NS::FixGroup>> {
 public:
  using WithFormulas::WithFormulas;

  std::string unsupported_reason(const DataMaskSurvey& survey) const override {
    for (std::size_t k = 0; k < words().size(); k += 2) {
      const std::string& keyword = words()[k];
      if (keyword != "region" && keyword != "var" && keyword != "property" && keyword != "every") return keyword;
    }
    const std::string reason = given_region() != nullptr ? region_unsupported_reason(*given_region()) : "";
    return reason.empty() ? WithFormulas::unsupported_reason(survey) : reason;
  }

  DataMask data_mask(const DataMaskSurvey& survey) const override {
    return WithFormulas::data_mask(survey) |
           (given_region() != nullptr ? survey.of_region(*given_region()) : DataMask{});
  }

  bool has_references() const override { return value_of("var").has_value(); }
  bool can_rehearse() const override { return true; }

  void post_force(int vflag) override {
    if (!on_device()) return FixGroup::post_force(vflag);
    std::vector<Value> conditions = values_of(references());
    if (const std::optional<std::string> property = value_of("property")) {
      Term column;
      column.form = Term::Form::name;
      column.name = "d_" + *property;
      conditions.push_back(compiler().of_column(column));
    }
    if (given_region() != nullptr) conditions.push_back(compiler().of_region(*given_region()));
    Value is_member = 1;
    for (const Value& condition : conditions) is_member = calculate("&&", is_member, condition);
    const int bit = group->bitmask[group->find(id + std::strlen("GROUP_"))];
    for_each_atom([&](Task& task) { ops::assign_group(task, bit, is_member); });
    if (group_bits() != 0) system().run(0, [&](Task& task) { ops::confine_group(task, bit, groupbit); });
  }

 private:
  std::vector<std::string> references() const override {
    const std::optional<std::string> name = value_of("var");
    return name ? std::vector{"v_" + *name} : std::vector<std::string>{};
  }

  bool plan_ahead(const Placement& placement) override {
    return WithFormulas::plan_ahead(placement) &&
           (given_region() == nullptr || region_depends_on_time_alone(lmp, *given_region()));
  }

  LAMMPS_NS::Region* given_region() const {
    const auto name = value_of("region");
    return name ? domain->get_region_by_id(*name) : nullptr;
  }
};

}  // namespace

void add_dynamic_group(LAMMPS* lmp) { add_fix<DynamicGroup>(lmp, "GROUP"); }

}  // namespace mdaccel::lammps
