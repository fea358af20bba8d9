#include "fix_spring.h"
#include "group.h"
#include "lammps/core/fixes/force_fix.h"
#include "lammps/core/fixes/massive_group.h"
#include "lammps/core/styles.h"

namespace mdaccel::lammps {
namespace {

/// This is fix spring, which inherits its checks and set-up. The atoms share its force by mass, and those of a coupled
/// group share the opposite.
class Spring : public ForceFix<LAMMPS_NS::FixSpring> {
 public:
  using ForceFix::ForceFix;

  void init() override {
    ForceFix::init();
    const bool is_coupled = words()[0] == "couple";
    std::vector<MassiveGroup> ends{massive_group(lmp, igroup)};
    if (is_coupled) ends.push_back(massive_group(lmp, group->find(words()[1])));
    // The words from here on are K, x, y, z and R0. A coupling's x, y and z lead from this fix's group to the other.
    const std::size_t first = ends.size();
    const double sign = is_coupled ? -1 : 1;
    settings_ = {ends,
                 number_at(first),
                 number_at(first + 4),
                 {sign * number_at(first + 1), sign * number_at(first + 2), sign * number_at(first + 3)},
                 axis_bits(words()[first + 1] != "NULL", words()[first + 2] != "NULL", words()[first + 3] != "NULL")};
  }

 private:
  void apply(int /*vflag*/) override {
    if (!spring_) spring_.emplace(system());
    totals_ = spring_->pull(settings_);
  }

  double energy() const override { return last_pull().energy; }
  double output(int index) const override { return index < 3 ? last_pull().force[index] : last_pull().tension; }

  CenterSpring::Record last_pull() const {
    std::vector<double> sums;
    for (const ReductionResult& moment : totals_) {
      for (int k = 0; k < MOMENT_SUMS; ++k) sums.push_back(moment[k]);
    }
    return spring_.value().pull_for(settings_, sums.data());
  }

  CenterSpring::Settings settings_{};
  std::optional<CenterSpring> spring_;
};

}  // namespace

void add_spring(LAMMPS* lmp) { add_fix<Spring>(lmp, "spring", external_force_uses); }

}  // namespace mdaccel::lammps
