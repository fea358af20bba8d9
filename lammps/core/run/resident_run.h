#pragma once

#include <functional>

#include "lammps/core/run/host_mirror.h"
#include "lammps/core/run/run_plan.h"
#include "lib/system/stepper.h"

namespace mdaccel::lammps {

/// Holds LAMMPS's requests for energy and virial on one step, which are its eflag and vflag.
struct TallyFlags {
  int energy = 0;
  int virial = 0;

  /// Returns the flags without their per-atom bits.
  TallyFlags totals_only() const;
  /// Returns what the force loops must tally to meet the flags.
  Tallies tallies() const;
};

/// Provides the pieces of a step with the atoms on the device, for dynamics and minimization alike.
class ResidentRun {
 public:
  /// Loads the atoms onto the device. The host must have just built its lists.
  ResidentRun(LAMMPS* lmp, Session& session);

  /// Finishes the set-up by sending the topology and the fixes' data, which the first step would do otherwise.
  void prepare(const RunPlan& plan);
  /// Runs `work`, which takes steps, and leaves the host's arrays current even if it fails. `plan` must last as long.
  void carry_out(const RunPlan& plan, const std::function<void()>& work);
  /// Takes the host's arrays as the current ones, since the user may have edited anything between runs.
  void take_edits();
  /// Gives the host the ghosts and lists of a CPU run, for the commands that expect them.
  void sync_neighbors_to_host();

  /// Calls the fixes with this hook, in order, each on its side.
  void run_hooks(int hook, int vflag);
  /// Runs host code with the arrays that its mask names made current, and takes up what it changes.
  void on_host(const DataMask& data_mask, const std::function<void()>& code);
  /// Decides whether this step rebuilds, and does so.
  void update_lists();
  /// Computes all forces, and gives the styles their tallies. `later_hooks` are the hooks that follow on this step.
  void compute_forces(TallyFlags flags, int later_hooks, ForceUpdate update = ForceUpdate::overwrite);
  /// Takes whole steps in which nothing happens but `integration`. `flags` are for the last.
  void advance(int steps, const Integration& integration, TallyFlags flags, int later_hooks);
  /// Writes the thermo output, dumps and restart files that are due on this step.
  void write_output();

  /// This is called when the host is about to take the atoms over, and perhaps reorder them.
  std::function<void()> before_host_takes_over = [] {};

 private:
  /// A fix or a restart file forces a rebuild, which is then the host's.
  enum class RebuildCause { schedule, forced };

  void sync_to_host(const DataMask& data_mask);
  void return_fix_data();
  void follow_box();
  void apply(ListUpdate update);
  void rebuild(RebuildCause cause);
  /// Loads the atoms again in double precision, with the lists that they have now.
  void promote_to_double(const std::string& reason);
  void publish_schedule();
  void hand_results_to_host(TallyFlags flags, int later_hooks);
  void salvage() noexcept;

  LAMMPS* lmp_;
  Session& session_;
  const RunPlan* plan_ = nullptr;
  HostMirror mirror_;
  Stepper stepper_;
  TallyFlags flags_;
};

}  // namespace mdaccel::lammps
