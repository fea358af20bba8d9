#include "fix_spring.h"
#include "group.h"
#include "lammps/core/bind/dynamic_groups.h"
#include "lammps/core/fixes/force_fix.h"
#include "lammps/core/styles.h"
#include "lib/ops/forces.h"

namespace mdaccel::lammps {
namespace {

/// This is fix spring, which inherits its checks and set-up. With d the vector from where the spring's far end should
/// be to the group's center of mass, on the chosen axes,
///   F = -K (|d| - R0) d / |d|,  E = K (|d| - R0)^2 / 2
/// The atoms share F by mass, and those of a coupled group share -F.
class Spring : public ForceFix<LAMMPS_NS::FixSpring> {
 public:
  using ForceFix::ForceFix;

  void init() override {
    ForceFix::init();
    ends_ = {{igroup, group->mass(igroup)}};
    if (words()[0] != "couple") return;
    const int other = group->find(words()[1]);
    ends_.push_back({other, group->mass(other)});
  }

 private:
  /// Holds a group and its mass.
  struct End {
    int index;
    double mass;
  };

  bool can_replay() const override { return false; }
  double energy() const override { return energy_; }
  double output(int index) const override { return outputs_.at(index); }
  int bits_of(const End& end) const { return end.index == 0 ? 0 : group->bitmask[end.index]; }

  Vec3 center_of(End& end) {
    if (group->dynamic[end.index] != 0) end.mass = mass_of_group(lmp, end.index);
    return system().group_reductions().center(bits_of(end), end.mass, box());
  }

  void apply(int /*vflag*/) override {
    const bool is_coupled = ends_.size() > 1;
    // The words from here on are K, x, y, z and R0.
    const std::size_t first = ends_.size();
    const Vec3 own = center_of(ends_.front());
    const Vec3 other = is_coupled ? center_of(ends_.back()) : Vec3{};
    Vec3 offset{};
    for (int axis = 0; axis < 3; ++axis) {
      const std::size_t word = first + 1 + axis;
      if (words()[word] != "NULL") offset[axis] = own[axis] - other[axis] + (is_coupled ? 1 : -1) * number_at(word);
    }
    const double length = std::max(std::hypot(offset[0], offset[1], offset[2]), shortest_length);
    const double stretch = length - number_at(first + 4);
    const double factor = -number_at(first) * stretch / length;
    const Vec3 pull{factor * offset[0], factor * offset[1], factor * offset[2]};
    for (const End& end : ends_) {
      const double share = end.mass > 0 ? (&end == &ends_.front() ? 1 : -1) / end.mass : 0;
      system().run(bits_of(end), [&](Task& task) {
        ops::accelerate(task, {share * pull[0], share * pull[1], share * pull[2]});
      });
    }
    if (is_rehearsing()) return;
    energy_ = number_at(first) * stretch * stretch / 2;
    outputs_ = {pull[0], pull[1], pull[2], std::copysign(std::hypot(pull[0], pull[1], pull[2]), stretch)};
  }

  /// A shorter spring has no direction, and counts as this long, as in LAMMPS.
  static constexpr double shortest_length = 1e-10;

  std::vector<End> ends_;
  double energy_ = 0;
  std::array<double, 4> outputs_{};
};

}  // namespace

void add_spring(LAMMPS* lmp) { add_fix<Spring>(lmp, "spring", external_force_uses); }

}  // namespace mdaccel::lammps
