#include "fix_move.h"
#include "lammps/core/bind/formulas/with_formulas.h"
#include "lammps/core/host/lattice_units.h"
#include "lammps/core/styles.h"
#include "lib/ops/values/prescribed_motion.h"

namespace mdaccel::lammps {
namespace {

/// This is fix move. It inherits its checks, and the atoms' origins X0 with their migration and restarts. The motion
/// comes from the command's words, since the CPU style keeps it private. With t the time since the fix was made,
///   linear: X = X0 + V t,  wiggle: X = X0 + A sin(omega t),  rotate: X0 turned by omega t,  transrot: that plus V t
class Move : public WithFormulas<FixOnDevice<LAMMPS_NS::FixMove>> {
 public:
  using WithFormulas::WithFormulas;

  std::string unsupported_reason(const DataMaskSurvey& survey) const override {
    const bool has_orientations =
        (atom->ellipsoid_flag | atom->line_flag | atom->tri_flag | atom->body_flag | atom->quat_flag) != 0;
    if (turns() && (has_orientations || has_word("update"))) return "turning the atoms' orientations";
    return WithFormulas::unsupported_reason(survey);
  }

  bool can_rehearse() const override { return true; }

  void restart(char* state) override {
    FixMove::restart(state);
    double step = 0;
    std::memcpy(&step, state, sizeof(step));
    first_step_ = static_cast<int>(step);
  }

  void init() override {
    WithFormulas::init();
    timestep_ = update->dt;
  }

  void initial_integrate(int vflag) override {
    if (!on_device()) return FixMove::initial_integrate(vflag);
    const Value time = (compiler().step() - first_step_) * timestep_;
    const ops::Translation motion = translation(time);
    for_each_atom([&](Task& task) {
      if (!turns()) return ops::move_from_origin(task, *origins_, motion, half_kick(), timestep_);
      const ops::SteadyRotation turn = rotation(time);
      ops::turn_from_origin(task, *origins_, turn, motion);
      if (atom->omega_flag != 0 && atom->radius_flag != 0) ops::spin_spheres(task, turn);
    });
  }

  void final_integrate() override {
    if (!on_device()) return FixMove::final_integrate();
    const int free_axes = turns() ? 0 : 7 & ~given_axes(1) & ~(motion() == "variable" ? given_axes(4) : 0);
    if (free_axes != 0) for_each_atom([&](Task& task) { ops::kick_along(task, free_axes, half_kick()); });
  }

 private:
  const std::string& motion() const { return words()[0]; }
  bool turns() const { return motion() == "rotate" || motion() == "transrot"; }
  double half_kick() const { return 0.5 * timestep_ * force->ftm2v; }
  double number_at(std::size_t word) const { return std::strtod(words()[word].c_str(), nullptr); }
  double rate_at(std::size_t period) const { return 2 * M_PI / number_at(period); }

  /// These two look at the three words from `first` on.
  int given_axes(std::size_t first) const {
    return axis_bits(words()[first] != "NULL", words()[first + 1] != "NULL", words()[first + 2] != "NULL");
  }
  Vec3 lengths_at(std::size_t first) const {
    return {number_at(first) * unit_[0], number_at(first + 1) * unit_[1], number_at(first + 2) * unit_[2]};
  }

  ops::Translation translation(const Value& time) {
    if (motion() == "rotate") return {};
    const int axes = given_axes(1);
    if (motion() == "variable") {
      const std::vector<Value> given = values_at(1, 6);
      return {{given[0], given[1], given[2]}, axes, {given[3], given[4], given[5]}, given_axes(4)};
    }
    const Vec3 lengths = lengths_at(1);
    const Value3 given{lengths[0], lengths[1], lengths[2]};
    if (motion() != "wiggle") return {time * given, axes, given, axes};
    const Value phase = rate_at(4) * time;
    return {calculate("sin", phase) * given, axes, calculate("cos", phase) * (rate_at(4) * given), axes};
  }

  ops::SteadyRotation rotation(const Value& time) const {
    const std::size_t first = motion() == "rotate" ? 1 : 4;
    Vec3 axis{number_at(first + 3), number_at(first + 4), number_at(first + 5)};
    const double length = std::hypot(axis[0], axis[1], axis[2]);
    for (double& component : axis) component /= length;
    return {lengths_at(first), axis, rate_at(first + 6), rate_at(first + 6) * time};
  }

  /// The CPU style keeps this step in an int.
  int first_step_ = static_cast<int>(update->ntimestep);
  double timestep_ = 0;
  Vec3 unit_ = length_units_of(*this, *domain);
  OwnField origins_{*this, {Element::coord, 3, AtMigration::follows}, [this] { return flat(array_atom); }};
};

}  // namespace

void add_move(LAMMPS* lmp) { add_fix<Move>(lmp, "move"); }

}  // namespace mdaccel::lammps
