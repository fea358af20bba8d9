#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lammps/core/fix_nve_gpu.h"
#include "lammps/core/host_needs.h"

namespace mdaccel::lammps {

class Session;

/// Whether a run can be resident, and what its host code needs at each point of a step.
class RunPlan {
 public:
  struct PlacedFix {
    Fix* fix;
    int hooks;
    const FixNveGpu* on_device;  ///< null for a fix on the host
    Needs needs;
  };

  /// `has_only_plain_forces` is false if the run style clears torques or other per-atom sums too.
  RunPlan(LAMMPS* lmp, const Session& session, bool has_only_plain_forces);

  bool is_resident() const { return obstacle_.empty(); }
  const std::string& obstacle() const { return obstacle_; }
  bool runs_on_device(const Fix& fix) const;

  /// In Modify's order.
  const std::vector<PlacedFix>& fixes() const { return fixes_; }
  bool has_host_hook(int hooks) const;
  /// Of the host fixes with any of these hooks.
  Needs needs_of_hooks(int hooks) const;
  Needs needs_at_end_of_step(bigint step) const;
  Needs needs_of_output(bigint step) const;
  const NeedsSurvey& survey() const { return survey_; }

  /// All device integrators as one, if no host code runs on every step and no atom is moved twice.
  std::optional<Integration> fused_integration() const;
  /// The first step after `step` at whose end the host has something to do.
  bigint next_host_step(bigint step) const;
  /// The first step after `step` on which a fix or a restart file forces a rebuild.
  bigint next_forced_rebuild(bigint step) const;
  bool rebuilds_on_host() const;

 private:
  LAMMPS* lmp_;
  NeedsSurvey survey_;
  std::vector<PlacedFix> fixes_;
  Needs thermo_;
  Needs dumps_;
  std::string obstacle_;
};

}  // namespace mdaccel::lammps
