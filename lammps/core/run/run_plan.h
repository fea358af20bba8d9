#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "lammps/core/bind/dumps/dump_plan.h"
#include "lammps/core/bind/placement.h"
#include "lib/step/verlet.h"

namespace mdaccel::lammps {

/// Says which kinds of output a step has.
struct DueOutput {
  bool thermo = false;
  /// These are the dumps that are due.
  std::vector<const PlannedDump*> dumps;
  bool restart = false;
};

/// Says what host code needs at each point of a step, and whether the force kernel can integrate.
class RunPlan : public Placement {
 public:
  /// Plans the run under way. `offload_reason` is the driver's own reason to keep the atoms on the host, if it has one.
  RunPlan(LAMMPS* lmp, const std::shared_ptr<Session>& session, std::string offload_reason);

  /// Returns the mask of the fixes that act at any of these hooks on this step.
  DataMask data_mask_at(int hooks, bigint step) const;
  /// Returns whether a fix on the host has any of these hooks.
  bool has_on_host(int hooks) const;
  /// Lists the dumps, in the order in which LAMMPS has them.
  const std::vector<PlannedDump>& dumps() const { return dumps_; }
  /// Returns the mask of these kinds of output.
  DataMask data_mask_of(const DueOutput& due) const;
  /// Returns the mask of the thermo output, dumps and restart files that are due on this step.
  DataMask data_mask_of_output(bigint step) const;
  /// Returns the mask of the fixes' pre_exchange in a rebuild on the host on this step.
  DataMask data_mask_of_pre_exchange(bigint step) const;
  /// Returns whether this step's pre_force needs the forces to start from zero on the host.
  bool starts_forces_on_host(bigint step) const;
  /// Returns whether a fix's pre_force may read the energy or virial, which are then those of an earlier step.
  bool reads_earlier_tallies() const { return reads_earlier_tallies_; }

  /// Returns whether the host must catch up before this hook of a fix on the device, on a step with this eflag.
  bool catches_up_before(const PlacedFix& placed, int hook, int eflag) const;

  /// Returns all integrators as one, if they are plain velocity Verlet, all forces are pair forces, no
  /// other fix acts in mid-step on every step, and no atom is moved twice.
  std::optional<Integration> fused_integration() const;
  /// Makes fused_integration check again whether the integrators' groups overlap.
  void groups_may_have_changed() const { groups_overlap_.reset(); }
  /// Returns the first step after `step` on which a fix or a restart file forces a rebuild.
  bigint next_forced_rebuild(bigint step) const;
  /// Returns whether a force style or a fix needs a rebuild on this step to be the host's.
  bool rebuilds_on_host() const;
  /// Returns the fix on the device for whose sake a rebuild on this step is on the host, if any.
  const Fix* fix_that_flips_box() const;
  /// Returns whether a sort of the host's atoms can give them the order that they have in a CPU run.
  bool can_sort_as_cpu() const { return can_sort_as_cpu_; }
  /// Returns the fix for whose sake a rebuild on this step must sort the host's atoms as a CPU run would, if any.
  const Fix* fix_that_needs_sort(bigint step) const;

 private:
  Communicator& ranks_;
  bool can_sort_as_cpu_;

  bool forces_can_integrate_;
  bool reads_earlier_tallies_ = false;

  DataMask thermo_;
  std::vector<PlannedDump> dumps_;

  mutable std::optional<bool> groups_overlap_;
};

/// This is the base of each run style and minimizer that can keep the atoms on the device.
class PlannedRun : public RunDriver {
 public:
  /// Returns the plan of the run or minimization under way. It is null where the steps are not such a style's to take,
  /// as in a rerun.
  static const RunPlan* present_plan(LAMMPS* lmp);
  const Placement* placement() const final { return plan_ ? &*plan_ : nullptr; }

 protected:
  /// Forgets the last run, which may have ended in an error. A style calls it as LAMMPS initialises it.
  void start_over(LAMMPS* lmp);
  /// Plans the run, if there is a session. `has_only_plain_forces` is false if the style clears per-atom sums that it
  /// cannot keep on the device.
  void make_plan(LAMMPS* lmp, bool has_only_plain_forces, const std::string& offload_reason = "");
  bool is_resident() const { return plan_ && plan_->is_resident(); }

  std::shared_ptr<Session> session_;
  std::optional<RunPlan> plan_;
};

}  // namespace mdaccel::lammps
