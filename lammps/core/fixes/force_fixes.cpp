// These fixes add to the forces, or replace them.
#include "fix_addforce.h"
#include "fix_aveforce.h"
#include "fix_efield.h"
#include "fix_gravity.h"
#include "fix_lineforce.h"
#include "fix_planeforce.h"
#include "fix_setforce.h"
#include "fix_spring_self.h"
#include "fix_viscous.h"
#include "lammps/core/bind/formulas/with_formulas.h"
#include "lammps/core/fixes/force_fix.h"
#include "lammps/core/host/host_regions.h"
#include "lammps/core/styles.h"
#include "lib/ops/forces.h"
#include "lib/ops/sums.h"
#include "lib/ops/values/groups.h"
#include "lib/ops/values/sources.h"

namespace mdaccel::lammps {
namespace {

/// This is the base of the fixes whose commands start with a vector and may name a region. Each component is a number,
/// NULL or a variable.
template <typename CpuStyle>
class VectorForceFix : public WithFormulas<ForceFix<CpuStyle>> {
 public:
  using Base = WithFormulas<ForceFix<CpuStyle>>;
  using Base::Base;

  std::string unsupported_reason(const DataMaskSurvey& survey) const override {
    const std::string common = Base::unsupported_reason(survey);
    return common.empty() && given_region() != nullptr ? region_unsupported_reason(*given_region()) : common;
  }

  DataMask data_mask(const DataMaskSurvey& survey) const override {
    return Base::data_mask(survey) | (given_region() != nullptr ? survey.of_region(*given_region()) : DataMask{});
  }

  bool has_references() const override {
    return Base::has_references() || (given_region() != nullptr && region_changes(*given_region()));
  }

  // The region's variables may read this fix's outputs of the step before.
  void post_force(int vflag) override {
    if (this->on_device() && !this->is_rehearsing() && this->acts_now() && given_region() != nullptr)
      given_region()->prematch();
    Base::post_force(vflag);
  }

 protected:
  /// Holds the command's values on one step.
  struct Given {
    /// A NULL component is 0.
    Value3 vector;
    /// This is the variable that gives the energy, if there is one.
    std::optional<Value> energy;
    /// This is 0 for the atoms outside the region.
    Value is_inside = 1;
  };

  bool plan_ahead(const Placement& placement) override {
    return Base::plan_ahead(placement) &&
           (given_region() == nullptr || region_depends_on_time_alone(this->lmp, *given_region()));
  }

  /// Returns a bit for each component that is not NULL, with x lowest.
  int axes() const { return axis_bits(is_given(0), is_given(1), is_given(2)); }
  bool has_variables() const { return this->is_variable(0) || this->is_variable(1) || this->is_variable(2); }

  /// Evaluates the variables. `energy` is the word of the one that gives the energy.
  Given evaluate(const std::optional<std::string>& energy = std::nullopt) {
    Given given;
    if (given_region() != nullptr)
      given.is_inside = values::passes([this](Task& task) { add_region_test(task, *given_region()); });
    const std::vector<Value> values =
        this->values_of({this->words()[0], this->words()[1], this->words()[2], energy.value_or("")});
    given.vector = {values[0], values[1], values[2]};
    if (energy) given.energy = values[3];
    return given;
  }

  /// Queues a task on the group's atoms that are in the region, and keeps its sums. A given energy is summed last.
  template <typename Describe>
  void for_each_atom_in_region(const Given& given, const Describe& describe) {
    this->add_forces([&](Task& task) {
      // The CPU evaluates the variables for the whole group, before it changes any force.
      for (const Value& component : given.vector) task.evaluate(component);
      if (given.energy) task.evaluate(*given.energy);
      if (given_region() != nullptr) ops::select_where(task, given.is_inside);
      describe(task);
      if (given.energy) task.reduce(*given.energy, /*finds_maximum=*/false);
    });
  }

 private:
  bool is_given(int axis) const { return this->words()[axis] != "NULL"; }
  LAMMPS_NS::Region* given_region() const {
    const auto name = this->value_of("region");
    return name ? this->domain->get_region_by_id(*name) : nullptr;
  }
};

/// This is fix setforce, which sets each component of f that is not NULL. It inherits its parsing and set-up. Its
/// vector is the total force before the change.
class SetForce : public VectorForceFix<LAMMPS_NS::FixSetForce> {
 public:
  using VectorForceFix::VectorForceFix;

 private:
  void apply(int /*vflag*/) override {
    const Given given = evaluate();
    for_each_atom_in_region(given, [&](Task& task) {
      ops::sum_force(task);
      ops::set_force(task, given.vector, axes());
    });
  }
};

/// This is fix addforce, which inherits its parsing and set-up. Its vector is the total force before the change. With x
/// unwrapped, and unless a variable gives the energy,
///   f += F,  E = -F . x
class AddForce : public VectorForceFix<LAMMPS_NS::FixAddForce> {
 public:
  using VectorForceFix::VectorForceFix;

 private:
  bool acts_now() const override { return update->ntimestep % nevery == 0; }
  // Between its steps, the CPU style's last virial still counts.
  bool can_tally_virial() const override { return nevery == 1; }
  double energy() const override { return total(value_of("energy") ? 4 : 3); }

  void apply(int /*vflag*/) override {
    const Given given = evaluate(value_of("energy"));
    for_each_atom_in_region(given, [&](Task& task) {
      ops::sum_force(task);
      ops::add_force(task, given.vector);
    });
  }
};

/// This is fix aveforce, which inherits its parsing and set-up. For each component that is not NULL, over the N atoms,
///   f = (sum of f) / N + F
class AverageForce : public VectorForceFix<LAMMPS_NS::FixAveForce> {
 public:
  using VectorForceFix::VectorForceFix;

 private:
  void apply(int /*vflag*/) override {
    Given given = evaluate();
    const Value3 force = values::force();
    const std::vector<Value> sums = compiler().group_functions().reduce(
        "aveforce", {group_bits(), compiler().best_kept(), given.is_inside}, {force[0], force[1], force[2], 1});
    for (int axis = 0; axis < 3; ++axis) given.vector[axis] = sums[axis] / sums[3] + given.vector[axis];
    for_each_atom_in_region(given, [&](Task& task) {
      ops::sum_force(task);
      ops::set_force(task, given.vector, axes());
    });
  }
};

/// This is fix efield, which inherits its parsing, set-up and the unit factor qe2f. With x unwrapped,
///   f += q E,  torque += mu x E,  U = -q E . x - mu . E
/// A field that varies has no virial, and no energy unless a per-atom variable gives it one.
class ElectricField : public VectorForceFix<LAMMPS_NS::FixEfield> {
 public:
  using VectorForceFix::VectorForceFix;

 private:
  bool can_tally_virial() const override { return true; }
  bool has_virial() const override { return !has_variables(); }
  std::optional<std::string> energy_word() const {
    return qflag == 0 ? std::nullopt : value_of("potential") ? value_of("potential") : value_of("energy");
  }

  // The sums are the charges' energy and force, the dipoles' energy, and a variable's, of those that there are.
  double energy() const override {
    const int next = qflag != 0 ? 4 : 0;
    if (has_variables()) return energy_word() ? total(next + muflag) : 0;
    return (qflag != 0 ? total(0) : 0) + (muflag != 0 ? total(next) : 0);
  }
  double output(int index) const override { return qflag != 0 ? total(1 + index) : 0; }

  void apply(int /*vflag*/) override {
    Given given = evaluate(energy_word());
    given.vector = qe2f * given.vector;
    if (given.energy && value_of("potential")) given.energy = qe2f * values::charge() * *given.energy;
    for_each_atom_in_region(given, [&](Task& task) {
      if (qflag != 0) ops::efield(task, given.vector);
      if (muflag != 0) ops::efield_on_dipole(task, given.vector);
    });
  }
};

/// This is fix viscous, which inherits its parsing, set-up and each type's gamma.
///   f -= gamma v
class Viscous : public ForceFix<LAMMPS_NS::FixViscous> {
 public:
  using ForceFix::ForceFix;

 private:
  void atoms_were_loaded() override {
    tabulate(coefficients_, [&](int type) { return gamma[type]; });
  }

  void apply(int /*vflag*/) override {
    for_each_atom([&](Task& task) { ops::drag(task, coefficients_); });
  }

  Buffer coefficients_;
};

/// This is fix spring/self. It inherits the initial positions x0 (`xoriginal`), with their migration and restarts. With
/// x unwrapped, and on the chosen axes,
///   f -= K (x - x0),  E = K |x - x0|^2 / 2
class SelfSpring : public WithFormulas<ForceFix<LAMMPS_NS::FixSpringSelf>> {
 public:
  using WithFormulas::WithFormulas;

 private:
  void apply(int /*vflag*/) override {
    Value stiffness = values_at(0, 1, Clock::on_host)[0];
    const std::string variable = words().at(0).rfind("v_", 0) == 0 ? words().at(0).substr(2) : "";
    if (!variable.empty() && input->variable->equalstyle(input->variable->find(variable.c_str())) != 0) {
      const std::string number = stiffness.is_known() ? fmt::format(" {}", stiffness.number()) : "";
      stiffness =
          compiler().unless(calculate("<", stiffness, 0), stiffness,
                            fmt::format("Evaluation of {} gave bad value{} for fix spring/self", variable, number));
    }
    add_forces([&](Task& task) {
      ops::spring_self(task, *xoriginal_, stiffness, axis_bits(xflag != 0, yflag != 0, zflag != 0));
    });
  }

  OwnField xoriginal_{*this, {Element::coord, 3, AtMigration::follows}, [this] { return flat(xoriginal); }};
};

/// This is fix gravity, which inherits its parsing, its variables and the acceleration g that follows from them.
///   f += m g,  E = -m g . x
class Gravity : public ForceFix<LAMMPS_NS::FixGravity> {
 public:
  using ForceFix::ForceFix;

 private:
  void apply(int vflag) override {
    if (!is_rehearsing()) {
      // When disabled, the CPU style's hook only brings g up to date.
      const Temporarily disabled(disable, 1);
      call_cpu_hook(vflag);
    }
    if (disable == 0) totals_.push_back(for_each_atom([&](Task& task) { ops::gravity(task, {xacc, yacc, zacc}); }));
  }
};

/// This is fix lineforce or planeforce, which keeps the force's part along a direction, or across it.
template <typename CpuStyle, ops::Confinement confinement>
class ConfinedForce : public ForceFix<CpuStyle> {
 public:
  using ForceFix<CpuStyle>::ForceFix;

 private:
  void apply(int /*vflag*/) override {
    const Vec3 direction{this->number_at(0), this->number_at(1), this->number_at(2)};
    this->for_each_atom([&](Task& task) { ops::confine_force(task, direction, confinement); });
  }
};

}  // namespace

void add_force_fixes(LAMMPS* lmp) {
  add_fix<SetForce>(lmp, "setforce", external_force_uses);
  add_fix<AddForce>(lmp, "addforce", external_force_uses);
  add_fix<AverageForce>(lmp, "aveforce", external_force_uses);
  add_fix<ElectricField>(lmp, "efield", external_force_uses);
  add_fix<Viscous>(lmp, "viscous", HostUses{velocities, forces});
  add_fix<SelfSpring>(lmp, "spring/self", external_force_uses);
  add_fix<Gravity>(lmp, "gravity", external_force_uses);
  add_fix<ConfinedForce<LAMMPS_NS::FixLineForce, ops::Confinement::line>>(lmp, "lineforce", HostUses{0, forces});
  add_fix<ConfinedForce<LAMMPS_NS::FixPlaneForce, ops::Confinement::plane>>(lmp, "planeforce", HostUses{0, forces});
}

}  // namespace mdaccel::lammps
