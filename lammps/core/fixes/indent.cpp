#include "fix_indent.h"
#include "lammps/core/bind/formulas/with_formulas.h"
#include "lammps/core/fixes/force_fix.h"
#include "lammps/core/host/lattice_units.h"
#include "lammps/core/styles.h"
#include "lib/ops/indenters.h"

namespace mdaccel::lammps {
namespace {

/// This is fix indent. It inherits its checks and set-up, and takes its geometry from the command's words, since the
/// CPU style keeps that private.
class Indent : public WithFormulas<ForceFix<LAMMPS_NS::FixIndent>> {
 public:
  using WithFormulas::WithFormulas;

  std::string unsupported_reason(const DataMaskSurvey& survey) const override {
    return may_draw_fixes(lmp) && has_references() ? "a variable beside a dump of images"
                                                   : WithFormulas::unsupported_reason(survey);
  }

 private:
  const std::string& shape() const { return words()[1]; }
  int axis() const { return words()[2][0] - 'x'; }
  /// Where the box is tilted, a cylinder's image depends on where its axis is wrapped to.
  bool wraps_center() const { return shape() == "cylinder" && domain->triclinic != 0; }

  bool compiles_variables() const override { return !wraps_center(); }
  bool plan_ahead(const Placement& placement) override {
    return WithFormulas::plan_ahead(placement) && (!wraps_center() || domain->box_change == 0);
  }
  bool allows_timestep_on_device() const override { return !has_references() && !wraps_center(); }
  double output(int index) const override { return total(1 + index); }

  /// Evaluates the words from `first` on as lengths along these axes. Only numbers are in lattice units. The lengths
  /// after the first `places` are sizes, which the error for a negative one gives.
  std::vector<Value> lengths(std::size_t first, std::size_t places, const std::vector<int>& axes) {
    std::vector<Value> values = values_at(first, places);
    for (Value& size : values_at(first + places, axes.size() - places, Clock::on_host))
      values.push_back(std::move(size));
    for (std::size_t k = 0; k < axes.size(); ++k) {
      if (!is_variable(first + k)) values[k] = values[k] * unit_[axes[k]];
    }
    return values;
  }

  Value checked(const Value& radius, const char* name) {
    if (radius.is_known() && radius.number() >= 0) return radius;
    const std::string number = radius.is_known() ? fmt::format(": {}", radius.number()) : "";
    return compiler().unless(calculate("<", radius, 0), radius,
                             fmt::format("Illegal fix indent {} {}{}", shape(), name, number));
  }

  ops::Indenter indenter_at(Value3 center) const {
    if (wraps_center() && !is_rehearsing()) {
      Vec3 wrapped{center[0].number(), center[1].number(), center[2].number()};
      domain->remap(wrapped.data());
      center = {wrapped[0], wrapped[1], wrapped[2]};
    }
    // The device knows no period along z in two dimensions.
    if (domain->dimension == 2) center[2] = center[2] - domain->zprd * calculate("round", center[2] / domain->zprd);
    return {number_at(0), center, value_of("side") == "in"};
  }

  /// Evaluates the geometry for this step, and returns what adds it to a task.
  std::function<void(Task&)> describe() {
    if (shape() == "plane") {
      const ops::Wall wall{axis(), words()[4] == "hi", lengths(3, 1, {axis()})[0]};
      return [this, wall](Task& task) { ops::indent_plane(task, wall, number_at(0)); };
    }
    if (shape() == "sphere") {
      const std::vector<Value> given = lengths(2, 3, {0, 1, 2, 0});
      return [indenter = indenter_at({given[0], given[1], given[2]}), radius = checked(given[3], "radius")](
                 Task& task) { ops::indent_round(task, indenter, radius, std::nullopt); };
    }
    const int along = axis();
    const int first = along == 0 ? 1 : 0;
    const int second = along == 2 ? 1 : 2;
    const bool is_cone = shape() == "cone";
    const std::vector<Value> given =
        is_cone ? lengths(3, 2, {first, second, along, along, along, along}) : lengths(3, 2, {first, second, 0});
    Value3 center{};
    center[first] = given[0];
    center[second] = given[1];
    center[along] = is_cone ? (given[4] + given[5]) / 2 : domain->triclinic != 0 ? domain->boxlo[along] : 0;
    const ops::Indenter indenter = indenter_at(center);
    const Value radius = checked(given[2], is_cone ? "lower radius" : "radius");
    if (!is_cone) return [=](Task& task) { ops::indent_round(task, indenter, radius, along); };
    return [=, high_radius = checked(given[3], "high radius"), height = given[5] - given[4]](Task& task) {
      ops::indent_cone(task, indenter, along, height, radius, high_radius);
    };
  }

  // A variable may launch work of its own, so all are evaluated before the task is begun.
  void apply(int /*vflag*/) override { add_forces(describe()); }

  Vec3 unit_ = length_units_of(*this, *domain);
};

}  // namespace

void add_indent(LAMMPS* lmp) { add_fix<Indent>(lmp, "indent", external_force_uses); }

}  // namespace mdaccel::lammps
