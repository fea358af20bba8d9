#pragma once

#include <memory>
#include <string>
#include <vector>

#include "lammps/core/bind/data_mask_survey.h"
#include "lammps/core/bind/force_placement.h"
#include "lammps/core/bind/ranks/arrangement.h"
#include "lammps/core/bind/scheduled_fix.h"

namespace mdaccel::lammps {

class BatchedFix;
class DeviceFix;
class Session;

/// Returns whether some pair style computes on the device, and no other force is computed anywhere.
bool has_only_pair_forces(LAMMPS* lmp);

/// Decides whether a run or minimization can be resident, and on which side each of its force styles and fixes runs.
class Placement {
 public:
  /// Says where one fix runs, when it acts and what it needs on the host.
  struct PlacedFix {
    Fix* fix;
    /// These are the fix's hooks that this kind of run calls.
    int hooks;
    /// These are the ones among `hooks` that come only every `nevery` steps, or when `schedule` says.
    int rare_hooks;
    /// This is null for a fix on the host.
    DeviceFix* on_device;
    /// This says why a fix with a device version is on the host.
    std::string unsupported_reason;
    DataMask data_mask;
    /// This is null unless the fix has a schedule, or follows another's.
    ScheduledFix* schedule = nullptr;
    /// This is true for a fix that acts only at the rebuilds that it forces. It has a mask, but no `hooks`.
    bool acts_at_forced_rebuilds = false;
    bool picks_atoms_by_order = false;
    /// This is null unless the fix's end_of_step may be called late.
    BatchedFix* batched = nullptr;

    /// Returns whether any of the hooks `any_of` is called on this step.
    bool acts_at(int any_of, bigint step) const {
      if ((hooks & any_of & ~rare_hooks) != 0) return true;
      if ((rare_hooks & any_of) == 0) return false;
      return schedule != nullptr ? (schedule->hooks_due(step) & rare_hooks & any_of) != 0 : step % fix->nevery == 0;
    }
  };

  /// Places every fix. `offload_reason` is the driver's own reason to keep the atoms on the host, if it has one.
  Placement(LAMMPS* lmp, const std::shared_ptr<Session>& session, std::string offload_reason);

  bool is_resident() const { return offload_reason_.empty(); }
  /// Says why the atoms stay on the host, in the words of the report.
  const std::string& offload_reason() const { return offload_reason_; }
  const ChosenArrangement& ranks() const { return ranks_; }
  const ForcePlacement& force_styles() const { return force_styles_; }
  /// Returns whether a resident step has a stage for force styles on the host. Every rebuild is then the host's too,
  /// since they need its ghosts and lists at once.
  bool has_host_forces() const { return force_styles_.has(ForcePlacement::Side::host); }
  /// Lists the fixes in the order in which LAMMPS calls them.
  const std::vector<PlacedFix>& fixes() const { return fixes_; }
  const DataMaskSurvey& survey() const { return survey_; }
  /// Returns the fix on the host for whose sake every rebuild is there, if any.
  const Fix* fix_that_needs_host_rebuilds() const;
  /// Returns whether the host must stay at the device's step, as it must for the hooks of a rebuild on the host.
  bool keeps_step() const;
  /// Returns whether a fix's pre_force may add forces, which then come before the pair style's.
  bool has_early_forces() const { return has_early_forces_; }

 protected:
  LAMMPS* lmp_;
  bool minimizes_;
  DataMaskSurvey survey_;
  std::vector<PlacedFix> fixes_;

 private:
  PlacedFix place(Fix& fix, int mask, const std::shared_ptr<Session>& session) const;
  /// Works out on which steps the fix's hooks are called.
  void find_steps(PlacedFix& placed) const;
  std::string fix_offload_reason() const;

  ForcePlacement force_styles_;
  std::string offload_reason_;
  ChosenArrangement ranks_;
  bool has_early_forces_ = false;
};

/// The session and the report see a run style or minimizer of mdaccel's through this interface.
class RunDriver {
 public:
  // LAMMPS's destructors may throw.
  virtual ~RunDriver() noexcept(false) {}  // NOLINT(modernize-use-equals-default)

  /// Returns the placement of the driver's run, or null until it has planned one.
  virtual const Placement* placement() const = 0;

  /// Returns the placement of the run or minimization under way. It is null where the steps are not such a driver's to
  /// take, as in a rerun.
  static const Placement* present_placement(LAMMPS* lmp);
};

}  // namespace mdaccel::lammps
