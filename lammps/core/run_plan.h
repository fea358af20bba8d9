#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "lammps/core/host_needs.h"
#include "lib/verlet.h"

namespace mdaccel::lammps {

class DeviceFix;
class Session;

/// Why the force field keeps the atoms on the host; empty if it does not.
std::string force_obstacle(LAMMPS* lmp);
bool has_only_pair_forces(LAMMPS* lmp);

/// Whether a run or minimization can be resident, where each fix runs, and what host code needs at each point of a
/// step.
class RunPlan {
 public:
  struct PlacedFix {
    Fix* fix;
    /// Those that this kind of run calls.
    int hooks;
    /// Those of them that come only every `nevery` steps.
    int rare_hooks;
    DeviceFix* on_device;  ///< null for a fix on the host
    /// Why a fix with a device version is on the host.
    std::string obstacle;
    Needs needs;

    bool acts_at(int any_of, bigint step) const {
      return (hooks & any_of & ~rare_hooks) != 0 || ((rare_hooks & any_of) != 0 && step % fix->nevery == 0);
    }
  };

  /// `obstacle` is the driver's own reason to keep the atoms on the host, if it has one.
  RunPlan(LAMMPS* lmp, const std::shared_ptr<Session>& session, std::string obstacle);

  bool is_resident() const { return obstacle_.empty(); }
  const std::string& obstacle() const { return obstacle_; }

  /// In the order in which LAMMPS calls them.
  const std::vector<PlacedFix>& fixes() const { return fixes_; }
  /// Of the fixes that act at any of these hooks on this step.
  Needs needs_at(int hooks, bigint step) const;
  Needs needs_of_output(bigint step) const;
  const NeedsSurvey& survey() const { return survey_; }

  /// All integrators as one, if they are plain velocity Verlet, all forces are pair forces, no other fix acts in
  /// mid-step and no atom is moved twice.
  std::optional<Integration> fused_integration() const;
  void groups_may_have_changed() const { groups_overlap_.reset(); }
  /// The first step after `step` at whose end a fix or the output has something to do.
  bigint next_host_step(bigint step) const;
  /// The first step after `step` on which a fix or a restart file forces a rebuild.
  bigint next_forced_rebuild(bigint step) const;
  bool rebuilds_on_host() const;
  /// The fix on the host for whose sake every rebuild is there, if any.
  const Fix* fix_that_needs_host_rebuilds() const;
  /// The fix on the device for whose sake a rebuild on this step is on the host, if any.
  const Fix* fix_that_flips_box() const;

 private:
  PlacedFix place(Fix& fix, int mask, const std::shared_ptr<Session>& session) const;
  std::string fix_obstacle() const;

  LAMMPS* lmp_;
  Communicator& ranks_;
  bool minimizes_;
  bool forces_can_integrate_;
  NeedsSurvey survey_;
  std::vector<PlacedFix> fixes_;
  Needs thermo_;
  Needs dumps_;
  std::string obstacle_;
  mutable std::optional<bool> groups_overlap_;
};

/// A run style or minimizer that can keep the atoms on the device.
class PlannedRun {
 public:
  // LAMMPS's destructors may throw.
  virtual ~PlannedRun() noexcept(false) {}  // NOLINT(modernize-use-equals-default)

  /// Of the run or minimization under way. Null where the steps are not such a style's to take, as in a rerun.
  static const RunPlan* present_plan(LAMMPS* lmp);

 protected:
  /// `has_only_plain_forces` is false if the style clears per-atom sums that it cannot keep on the device.
  void make_plan(LAMMPS* lmp, bool has_only_plain_forces, const std::string& obstacle = "");
  bool is_resident() const { return plan_ && plan_->is_resident(); }

  std::shared_ptr<Session> session_;
  std::optional<RunPlan> plan_;
};

}  // namespace mdaccel::lammps
