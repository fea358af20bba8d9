#include "dump.h"
#include "fix_indent.h"
#include "lammps/core/fixes/force_fix.h"
#include "lammps/core/styles.h"
#include "lattice.h"
#include "lib/ops/indenters.h"

namespace mdaccel::lammps {
namespace {

/// This is fix indent. It inherits its checks and set-up, and takes its geometry from the command's words, since the
/// CPU style keeps that private.
class Indent : public ForceFix<LAMMPS_NS::FixIndent> {
 public:
  using ForceFix::ForceFix;

  std::string unsupported_reason(const DataMaskSurvey& survey) const override {
    // Newer LAMMPS releases draw the indenter where the CPU style's hook has last put it.
    const bool may_be_drawn =
        std::any_of(lmp->output->dump, lmp->output->dump + lmp->output->ndump, [](const LAMMPS_NS::Dump* dump) {
          return std::string(dump->style) == "image" || std::string(dump->style) == "movie";
        });
    return may_be_drawn && has_references() ? "a variable beside a dump of images"
                                            : ForceFix::unsupported_reason(survey);
  }

 private:
  const std::string& shape() const { return words()[1]; }
  int axis() const { return words()[2][0] - 'x'; }
  /// Where the box is tilted, a cylinder's image depends on where its axis is wrapped to.
  bool wraps_center() const { return shape() == "cylinder" && domain->triclinic != 0; }

  bool plan_ahead(const Placement& /*placement*/) override { return !wraps_center() || domain->box_change == 0; }
  bool allows_timestep_on_device() const override { return !has_references() && !wraps_center(); }
  double output(int index) const override { return total(1 + index); }

  /// Evaluates the words from `first` on as lengths along these axes. Only numbers are in lattice units.
  std::vector<double> lengths(std::size_t first, const std::vector<int>& axes) {
    std::vector<double> values = evaluate_words(first, axes.size());
    for (std::size_t k = 0; k < axes.size(); ++k) values[k] *= is_variable(first + k) ? 1 : unit_[axes[k]];
    return values;
  }

  double checked(double radius, const char* name) const {
    if (radius < 0) error->all(FLERR, "Illegal fix indent {} {}: {}", shape(), name, radius);
    return radius;
  }

  ops::Indenter indenter_at(Vec3 center) const {
    if (wraps_center()) domain->remap(center.data());
    // The device knows no period along z in two dimensions.
    if (domain->dimension == 2) center[2] = std::remainder(center[2], domain->zprd);
    return {number_at(0), center, value_of("side") == "in"};
  }

  /// Evaluates the geometry for this step, and returns what adds it to a task.
  std::function<void(Task&)> describe() {
    if (shape() == "plane") {
      const ops::Wall wall{axis(), words()[4] == "hi", lengths(3, {axis()})[0]};
      return [this, wall](Task& task) { ops::indent_plane(task, wall, number_at(0)); };
    }
    if (shape() == "sphere") {
      const std::vector<double> given = lengths(2, {0, 1, 2, 0});
      return [indenter = indenter_at({given[0], given[1], given[2]}), radius = checked(given[3], "radius")](
                 Task& task) { ops::indent_round(task, indenter, radius, std::nullopt); };
    }
    const int along = axis();
    const int first = along == 0 ? 1 : 0;
    const int second = along == 2 ? 1 : 2;
    const bool is_cone = shape() == "cone";
    const std::vector<double> given =
        is_cone ? lengths(3, {first, second, along, along, along, along}) : lengths(3, {first, second, 0});
    Vec3 center{};
    center[first] = given[0];
    center[second] = given[1];
    center[along] = is_cone ? (given[4] + given[5]) / 2 : domain->triclinic != 0 ? domain->boxlo[along] : 0;
    const ops::Indenter indenter = indenter_at(center);
    const double radius = checked(given[2], is_cone ? "lower radius" : "radius");
    if (!is_cone) return [=](Task& task) { ops::indent_round(task, indenter, radius, along); };
    return [=, high_radius = checked(given[3], "high radius"), height = given[5] - given[4]](Task& task) {
      ops::indent_cone(task, indenter, along, height, radius, high_radius);
    };
  }

  // A variable may launch work of its own, so all are evaluated before the task is begun.
  void apply(int /*vflag*/) override { totals_.push_back(for_each_atom(describe())); }

  /// The lattice may change after the command.
  Vec3 unit_ = value_of("units") == "box"
                   ? Vec3{1, 1, 1}
                   : Vec3{domain->lattice->xlattice, domain->lattice->ylattice, domain->lattice->zlattice};
};

}  // namespace

void add_indent(LAMMPS* lmp) { add_fix<Indent>(lmp, "indent", external_force_uses); }

}  // namespace mdaccel::lammps
