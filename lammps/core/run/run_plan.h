#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "lammps/core/bind/placement.h"
#include "lib/step/verlet.h"

namespace mdaccel::lammps {

/// What host code needs at each point of a step, and which steps the device can take by itself.
class RunPlan : public Placement {
 public:
  /// `offload_reason` is the driver's own reason to keep the atoms on the host, if it has one.
  RunPlan(LAMMPS* lmp, const std::shared_ptr<Session>& session, std::string offload_reason);

  /// Of the fixes that act at any of these hooks on this step.
  DataMask data_mask_at(int hooks, bigint step) const;
  DataMask data_mask_of_output(bigint step) const;

  /// All integrators as one, if they are plain velocity Verlet, all forces are pair forces, no other fix acts in
  /// mid-step and no atom is moved twice.
  std::optional<Integration> fused_integration() const;
  void groups_may_have_changed() const { groups_overlap_.reset(); }
  /// The first step after `step` at whose end a fix or the output has something to do.
  bigint next_host_step(bigint step) const;
  /// The first step after `step` on which a fix or a restart file forces a rebuild.
  bigint next_forced_rebuild(bigint step) const;
  bool rebuilds_on_host() const;
  /// The fix on the device for whose sake a rebuild on this step is on the host, if any.
  const Fix* fix_that_flips_box() const;

 private:
  Communicator& ranks_;

  bool forces_can_integrate_;

  DataMask thermo_;
  DataMask dumps_;

  mutable std::optional<bool> groups_overlap_;
};

/// A run style or minimizer that can keep the atoms on the device.
class PlannedRun : public RunDriver {
 public:
  /// Of the run or minimization under way. Null where the steps are not such a style's to take, as in a rerun.
  static const RunPlan* present_plan(LAMMPS* lmp);
  const Placement* placement() const final { return plan_ ? &*plan_ : nullptr; }

 protected:
  /// `has_only_plain_forces` is false if the style clears per-atom sums that it cannot keep on the device.
  void make_plan(LAMMPS* lmp, bool has_only_plain_forces, const std::string& offload_reason = "");
  bool is_resident() const { return plan_ && plan_->is_resident(); }

  std::shared_ptr<Session> session_;
  std::optional<RunPlan> plan_;
};

}  // namespace mdaccel::lammps
