// These fixes add to the forces, or replace them.
#include "fix_addforce.h"
#include "fix_aveforce.h"
#include "fix_efield.h"
#include "fix_setforce.h"
#include "fix_spring_self.h"
#include "fix_viscous.h"
#include "fix_wall_harmonic.h"
#include "fix_wall_lj126.h"
#include "fix_wall_lj93.h"
#include "input.h"
#include "lammps/core/bind/device_fix.h"
#include "lammps/core/host/host_regions.h"
#include "lammps/core/styles.h"
#include "lib/ops/forces.h"
#include "lib/ops/selection.h"
#include "lib/ops/sums.h"
#include "lib/ops/walls.h"
#include "variable.h"

namespace mdaccel::lammps {
namespace {

/// This is the base of the fixes that act in post_force. Their outputs come from the side on which that hook last ran.
template <typename CpuStyle>
class ForceFix : public FixOnDevice<CpuStyle> {
 public:
  using FixOnDevice<CpuStyle>::FixOnDevice;

  std::string unsupported_reason(const DataMaskSurvey& /*survey*/) const override {
    if (this->thermo_virial != 0) return "fix_modify virial";
    for (const std::string& word : this->words()) {
      const int index = word.rfind("v_", 0) == 0 ? this->input->variable->find(word.c_str() + 2) : -1;
      if (index >= 0 && this->input->variable->equalstyle(index) == 0) return "the per-atom variable " + word.substr(2);
    }
    return "";
  }

  bool allows_timestep_on_device() const override { return !this->has_references(); }
  bool can_rehearse() const override { return true; }

  void post_force(int vflag) override {
    if (!acts_now()) return;
    if (this->is_rehearsing()) {
      const Temporarily<std::vector<ReductionResult>> keeps_totals(totals_, {});
      return apply(vflag);
    }
    outputs_are_from_device_ = this->on_device();
    totals_.clear();
    this->on_device() ? apply(vflag) : call_cpu_hook(vflag);
  }

  double compute_scalar() override {
    return outputs_are_from_device_ ? guarded(this->lmp, [&] { return energy(); }) : CpuStyle::compute_scalar();
  }

  double compute_vector(int index) override {
    return outputs_are_from_device_ ? guarded(this->lmp, [&] { return output(index); })
                                    : CpuStyle::compute_vector(index);
  }

 protected:
  bool plan_ahead(const Placement& /*placement*/) override { return true; }
  void call_cpu_hook(int vflag) { CpuStyle::post_force(vflag); }
  virtual bool acts_now() const { return true; }
  /// Queues the work of post_force on the device. A rehearsal calls it too; see DeviceFix::can_rehearse.
  virtual void apply(int vflag) = 0;
  /// Returns the fix's scalar output, in energy units.
  virtual double energy() const { return total(0); }
  /// Returns one element of the fix's vector output.
  virtual double output(int index) const { return total(index); }
  /// Returns one sum of the last hook's first task, over all ranks.
  double total(int index) const { return totals_.empty() ? 0 : totals_.front()[index]; }

  /// These are the sums of the last hook's tasks.
  std::vector<ReductionResult> totals_;

 private:
  bool outputs_are_from_device_ = false;
};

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

  void post_force(int vflag) override {
    if (this->on_device() && !this->is_rehearsing() && this->acts_now() && given_region() != nullptr)
      given_region()->prematch();
    ForceFix<CpuStyle>::post_force(vflag);
  }

 protected:
  bool plan_ahead(const Placement& /*placement*/) override {
    return given_region() == nullptr || (given_region()->dynamic == 0 && given_region()->varshape == 0);
  }

  /// Returns a bit for each component that is not NULL, with x lowest.
  int axes() const { return axis_bits(is_given(0), is_given(1), is_given(2)); }
  bool has_variables() const { return is_variable(0) || is_variable(1) || is_variable(2); }

  /// Evaluates the command's vector for this step. A NULL component is 0.
  Vec3 given_vector() {
    if (this->is_rehearsing()) return {};
    if (has_variables()) this->modify->clearstep_compute();
    Vec3 result{};
    for (int axis = 0; axis < 3; ++axis) {
      const std::string& word = this->words()[axis];
      if (is_variable(axis)) {
        result[axis] = this->input->variable->compute_equal(this->input->variable->find(word.c_str() + 2));
      } else if (is_given(axis)) {
        result[axis] = std::strtod(word.c_str(), nullptr);
      }
    }
    if (has_variables()) this->modify->addstep_compute(this->update->ntimestep + 1);
    return result;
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
  bool is_variable(int axis) const { return this->words()[axis].rfind("v_", 0) == 0; }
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

/// This is fix wall/lj93, wall/lj126 or wall/harmonic. It inherits from FixWall the walls' positions and coefficients,
/// variables included. At a distance r < r_c from a wall,
///   lj93:     E = epsilon (2/15 (sigma / r)^9 - (sigma / r)^3)
///   lj126:    E = 4 epsilon ((sigma / r)^12 - (sigma / r)^6)
///   harmonic: E = epsilon (r - r_c)^2
/// Each is shifted to 0 at r_c.
template <typename CpuStyle, ops::WallPotential potential>
class SoftWall : public ForceFix<CpuStyle> {
 public:
  using ForceFix<CpuStyle>::ForceFix;

  std::string unsupported_reason(const DataMaskSurvey& survey) const override {
    if (this->fldflag != 0) return "fld";
    return this->nwall > 1 && this->data_mask(survey).reads != 0 ? walls_that_read_atoms
                                                                 : ForceFix<CpuStyle>::unsupported_reason(survey);
  }

  void wall_particle(int wall, int face, double place) override {
    if (!this->on_device()) return CpuStyle::wall_particle(wall, face, place);
    this->totals_.push_back(this->for_each_atom([&](Task& task) {
      ops::repel(task, {face / 2, face % 2 == 1, place}, potential, this->epsilon[wall], this->sigma[wall],
                 this->cutoff[wall]);
    }));
  }

 private:
  // The CPU style's hook places each wall, and calls wall_particle.
  void apply(int vflag) override {
    if (!this->is_rehearsing()) return this->call_cpu_hook(vflag);
    for (int wall = 0; wall < this->nwall; ++wall) wall_particle(wall, this->wallwhich[wall], 0);
  }

  double energy() const override {
    double sum = 0;
    for (const ReductionResult& wall : this->totals_) sum += wall[0];
    return sum;
  }

  double output(int wall) const override {
    return static_cast<std::size_t>(wall) < this->totals_.size() ? this->totals_[wall][1] : 0;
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
  add_fix<SoftWall<LAMMPS_NS::FixWallLJ93, ops::WallPotential::lj93>>(lmp, "wall/lj93", external_force_uses);
  add_fix<SoftWall<LAMMPS_NS::FixWallLJ126, ops::WallPotential::lj126>>(lmp, "wall/lj126", external_force_uses);
  add_fix<SoftWall<LAMMPS_NS::FixWallHarmonic, ops::WallPotential::harmonic>>(lmp, "wall/harmonic",
                                                                              external_force_uses);
  declare_host_fix(lmp, "gravity", external_force_uses);
  declare_host_fix(lmp, "indent", external_force_uses);
  declare_host_fix(lmp, "spring", external_force_uses);
  declare_host_fix(lmp, "lineforce", HostUses{0, forces});
  declare_host_fix(lmp, "planeforce", HostUses{0, forces});
}

}  // namespace mdaccel::lammps
