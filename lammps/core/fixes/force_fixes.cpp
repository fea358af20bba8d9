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
#include "lammps/core/fixes/force_fix.h"
#include "lammps/core/host/host_regions.h"
#include "lammps/core/styles.h"
#include "lib/ops/forces.h"
#include "lib/ops/selection.h"
#include "lib/ops/sums.h"

namespace mdaccel::lammps {
namespace {

/// This is the base of the fixes whose commands start with a vector and may name a region. Each component is a number,
/// NULL or an equal-style variable.
template <typename CpuStyle>
class VectorForceFix : public ForceFix<CpuStyle> {
 public:
  using ForceFix<CpuStyle>::ForceFix;

  std::string unsupported_reason(const DataMaskSurvey& survey) const override {
    const std::string common = ForceFix<CpuStyle>::unsupported_reason(survey);
    return common.empty() && given_region() != nullptr ? region_unsupported_reason(*given_region()) : common;
  }

  DataMask data_mask(const DataMaskSurvey& survey) const override {
    return ForceFix<CpuStyle>::data_mask(survey) |
           (given_region() != nullptr ? survey.of_region(*given_region()) : DataMask{});
  }

  bool has_references() const override {
    return ForceFix<CpuStyle>::has_references() || (given_region() != nullptr && region_changes(*given_region()));
  }

  void post_force(int vflag) override {
    if (this->on_device() && !this->is_rehearsing() && this->acts_now() && given_region() != nullptr)
      given_region()->prematch();
    ForceFix<CpuStyle>::post_force(vflag);
  }

 protected:
  bool plan_ahead(const Placement& /*placement*/) override {
    return given_region() == nullptr || region_depends_on_time_alone(this->lmp, *given_region());
  }

  /// Returns a bit for each component that is not NULL, with x lowest.
  int axes() const { return axis_bits(is_given(0), is_given(1), is_given(2)); }
  bool has_variables() const { return this->is_variable(0) || this->is_variable(1) || this->is_variable(2); }

  /// Evaluates the command's vector for this step. A NULL component is 0.
  Vec3 given_vector() {
    const std::vector<double> values = this->evaluate_words(0, 3);
    return {values[0], values[1], values[2]};
  }

  /// Queues a task on the group's atoms that are in the region, if there is one, and keeps its sums.
  template <typename Describe>
  void for_each_atom_in_region(const Describe& describe) {
    this->totals_.push_back(this->for_each_atom([&](Task& task) {
      if (given_region() != nullptr) {
        add_region_test(task, *given_region());
        ops::select_inside(task);
      }
      describe(task);
    }));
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
    const Vec3 value = given_vector();
    for_each_atom_in_region([&](Task& task) {
      ops::sum_force(task);
      ops::set_force(task, value, axes());
    });
  }
};

/// This is fix addforce, which inherits its parsing and set-up. Its vector is the total force before the change. With x
/// unwrapped,
///   f += F,  E = -F . x
class AddForce : public VectorForceFix<LAMMPS_NS::FixAddForce> {
 public:
  using VectorForceFix::VectorForceFix;

 private:
  bool acts_now() const override { return update->ntimestep % nevery == 0; }
  double energy() const override { return total(3); }

  void apply(int /*vflag*/) override {
    const Vec3 value = given_vector();
    for_each_atom_in_region([&](Task& task) {
      ops::sum_force(task);
      ops::add_force(task, value);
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
    for_each_atom_in_region([](Task& task) {
      ops::sum_force(task);
      ops::count_atoms(task);
    });
    if (total(3) == 0) return;
    Vec3 value = given_vector();
    for (int axis = 0; axis < 3; ++axis) value[axis] += total(axis) / total(3);
    for_each_atom_in_region([&](Task& task) { ops::set_force(task, value, axes()); });
  }
};

/// This is fix efield for point charges, which inherits its parsing, set-up and the unit factor qe2f. With x unwrapped,
///   f += q E,  U = -q E . x
class ElectricField : public VectorForceFix<LAMMPS_NS::FixEfield> {
 public:
  using VectorForceFix::VectorForceFix;

  std::string unsupported_reason(const DataMaskSurvey& survey) const override {
    return muflag != 0 ? "the atoms' dipoles" : VectorForceFix::unsupported_reason(survey);
  }

 private:
  // A field that varies has no energy unless a per-atom variable gives it one.
  double energy() const override { return has_variables() ? 0 : total(0); }
  double output(int index) const override { return total(1 + index); }

  void apply(int /*vflag*/) override {
    const Vec3 field = given_vector();
    for_each_atom_in_region([&](Task& task) {
      ops::efield(task, {qe2f * field[0], qe2f * field[1], qe2f * field[2]});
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
class SelfSpring : public ForceFix<LAMMPS_NS::FixSpringSelf> {
 public:
  using ForceFix::ForceFix;

 private:
  void apply(int /*vflag*/) override {
    if (kstyle == EQUAL && !is_rehearsing()) k = input->variable->compute_equal(kvar);
    if (k < 0) error->all(FLERR, "Evaluation of {} gave bad value {} for fix spring/self", kstr, k);
    totals_.push_back(for_each_atom(
        [&](Task& task) { ops::spring_self(task, *xoriginal_, k, axis_bits(xflag != 0, yflag != 0, zflag != 0)); }));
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
