// These are the base classes of every fix with a device version.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "lammps/core/bind/arrivals.h"
#include "lammps/core/bind/data_mask_survey.h"
#include "lammps/core/bind/session.h"
#include "lammps/core/host/arguments.h"
#include "lammps/core/host/formulas/host_formulas.h"
#include "lammps/core/host/host_box.h"

namespace mdaccel::lammps {

class Placement;

/// Such a fix stays on the host, since the second wall's variables would find the host's atoms as they were before the
/// first wall.
constexpr const char* walls_that_read_atoms = "a variable that reads atoms between two walls";

/// A resident run sees a fix with a device version through this interface. The fix's hooks work on the device only
/// while the run calls them through run_on_device: in set-up, in an offloaded run, or when another fix calls them, they
/// are the CPU's.
class DeviceFix : public SelfContainedFix {
 public:
  // LAMMPS's destructors may throw.
  virtual ~DeviceFix() noexcept(false) {}  // NOLINT(modernize-use-equals-default)

  /// Names the setting that has no device version, or returns an empty string if there is none.
  virtual std::string unsupported_reason(const DataMaskSurvey& /*survey*/) const { return ""; }
  /// Returns what the fix reads on the host even when it runs on the device, to evaluate its variables.
  virtual DataMask data_mask(const DataMaskSurvey& survey) const = 0;
  /// Returns the time steps and group of a fix that is plain velocity Verlet, which the force kernel can do itself.
  virtual std::optional<Integration> integration() const { return std::nullopt; }
  /// Returns whether its hooks are right even if LAMMPS's time step and time lag behind the device's.
  virtual bool allows_timestep_on_device() const { return false; }
  /// Is called before the host catches up for a hook that does not run ahead. The fix may record the sums that the hook
  /// will read, and fetch them, so that one wait serves both.
  virtual void fetch_sums() {}
  /// Returns whether its pre_exchange, which only the host has, would flip the box now.
  virtual bool flips_box() const { return false; }
  /// Hands back what the fix has kept on the device outside its fields, because the host is about to take the atoms
  /// over.
  virtual void return_to_host() {}
  /// Takes the sums and scalars that its hooks have left on the device. It is called whenever the host has caught up
  /// with the device, and so before any host code.
  virtual void take_results() {}

  /// Returns whether its hooks may be called in a rehearsal. While is_rehearsing() holds, they must then record their
  /// usual tasks, but evaluate no variable and change nothing that outlasts the next call of plan.
  virtual bool can_rehearse() const { return false; }
  /// Returns whether the fix has the virial tallied on every step.
  virtual bool reads_pressure() const { return false; }
  /// Returns whether reading its output invokes its computes, and so needs its data mask.
  virtual bool computes_its_output() const { return false; }
  /// Returns at most how many tasks or terms add to its virial in a step.
  virtual int virial_parts() const { return 1; }
  /// Returns whether, in a minimization, what it adds to the energy is among System::tallied_sums.
  virtual bool tallies_its_energy() const { return false; }

  /// Prepares the fix for a run.
  void plan(const Placement& placement) { runs_ahead_ = plan_ahead(placement) && reads_time_alone(); }
  /// Returns whether the hooks may be called before the device has done the earlier steps.
  bool runs_ahead() const { return runs_ahead_; }
  /// Returns whether the fix's command refers to any variable, compute or fix.
  virtual bool has_references() const = 0;

  /// Ties the fix to a session. Returns false if it already has memory on another device.
  bool attach(const std::shared_ptr<Session>& session) {
    if (session_) return session_ == session;
    session_ = session;
    for (OwnField* own : own_fields_) own->field_.emplace(system().atoms().fields, own->traits_, own->host_);
    return true;
  }

  /// Tells the fix of any arrivals, and then calls `hook` with on_device() true.
  template <typename Hook>
  void run_on_device(const Hook& hook) {
    if (const auto arrivals = watch_.look(system().atoms())) {
      arrivals == Arrival::by_migration ? atoms_have_migrated() : atoms_were_loaded();
    }
    const Temporarily mode(on_device_, true);
    hook();
  }

 protected:
  /// Returns whether the hooks, apart from their variables, can do without what the device changes: the box, the
  /// computes' and other fixes' values, and the lists' age. If not, the host catches up before each. Hooks that read
  /// their own tasks' sums wait for those in any case.
  virtual bool plan_ahead(const Placement& /*placement*/) { return false; }
  /// Returns whether the fix has its tasks evaluate its variables, which may then be per-atom; see WithFormulas.
  virtual bool compiles_variables() const { return false; }
  /// Returns whether all the variables in the fix's command are functions of time.
  virtual bool reads_time_alone() const = 0;
  /// This is called before the first hook on the device after each load of the atoms.
  virtual void atoms_were_loaded() {}
  /// This is called before the first hook on the device after atoms have changed ranks.
  virtual void atoms_have_migrated() {}
  bool on_device() const { return on_device_; }
  bool is_rehearsing() const { return on_device_ && session_->context().is_rehearsing(); }
  Session& session() { return *session_; }
  System& system() { return session_->system(); }

  /// Uploads `of_type(type)` for each atom type. The function takes types from 1, and the table is indexed from 0.
  template <typename Function>
  void tabulate(Buffer& table, const Function& of_type) {
    std::vector<double> values;
    for (int type = 1; type <= system().atoms().type_count(); ++type) values.push_back(of_type(type));
    system().context().device().assign(table, system().context().format().accums(values));
  }

  /// Declares a per-atom array of the CPU style that operations use. As a member of the fix, it goes to the device when
  /// a task first names it, and comes back before host code reads it, before a restart file and at the end of a run.
  class OwnField {
   public:
    /// `host` returns the CPU style's values, with room for all owned atoms.
    OwnField(DeviceFix& fix, const FieldTraits& traits, AtomArray::Locator host)
        : traits_(traits), host_(std::move(host)) {
      fix.own_fields_.push_back(this);
    }

    /// Returns the field, once the fix has been placed on the device.
    Field& operator*() { return field_.value(); }

   private:
    friend class DeviceFix;

    FieldTraits traits_;
    AtomArray::Locator host_;
    std::optional<Field> field_;
  };
  using Element = AtomArray::Element;

 private:
  std::shared_ptr<Session> session_;
  std::vector<OwnField*> own_fields_;
  ArrivalWatch watch_;
  bool on_device_ = false;
  bool runs_ahead_ = false;
};

/// Moves a CPU fix's work on atoms to the device. Parsing, restarts and fix_modify are inherited.
template <typename CpuStyle>
class FixOnDevice : public FixWithArguments<CpuStyle>, public DeviceFix {
 public:
  using FixWithArguments<CpuStyle>::FixWithArguments;

  DataMask data_mask(const DataMaskSurvey& survey) const override { return data_mask_of_variables(survey); }
  bool has_references() const override { return std::any_of(this->words().begin(), this->words().end(), is_reference); }

 protected:
  virtual DataMask data_mask_of_variables(const DataMaskSurvey& survey) const {
    return survey.of_references(this->words());
  }
  bool reads_time_alone() const override { return depends_on_time_alone(this->lmp, this->words()); }
  int group_bits() const { return group_bits_of(*this); }
  Box box() const { return view_box(this->lmp); }

  /// Queues a task on the fix's group. `describe` adds its operations, and the result holds their sums.
  template <typename Describe>
  ReductionResult for_each_atom(const Describe& describe) {
    return system().run(group_bits(), describe);
  }
};

}  // namespace mdaccel::lammps
