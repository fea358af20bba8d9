#pragma once

#include <functional>

#include "lammps/core/run/host_mirror.h"
#include "lammps/core/run/run_plan.h"
#include "lib/system/system.h"

namespace mdaccel::lammps {

class RunDumps;

/// Holds LAMMPS's requests for energy and virial on one step, which are its eflag and vflag.
struct TallyFlags {
  int energy = 0;
  int virial = 0;

  /// Returns the flags without their per-atom bits.
  TallyFlags totals_only() const;
  /// Returns what the force loops must tally to meet the flags.
  Tallies tallies() const;
};

/// These hooks follow the forces in a step of dynamics.
constexpr int hooks_after_forces = LAMMPS_NS::FixConst::PRE_REVERSE | LAMMPS_NS::FixConst::POST_FORCE |
                                   LAMMPS_NS::FixConst::FINAL_INTEGRATE | LAMMPS_NS::FixConst::END_OF_STEP;

/// Calls one of the hooks that a fix on the device may have.
void call_hook(Fix& fix, int hook, int vflag);

/// Provides the pieces of a step with the atoms on the device, for dynamics and minimization alike. They are recorded
/// into the StepProgram, so LAMMPS's step may be ahead of the device's. The host catches up before any of its code
/// runs.
class ResidentRun {
 public:
  /// Loads the atoms onto the device, and first moves them to the ranks that `placement` gives them. The host must have
  /// just built its lists.
  ResidentRun(LAMMPS* lmp, Session& session, const Placement& placement);

  /// Moves the atoms to the ranks that have them in this arrangement. It is called between steps, and before the run
  /// ends.
  void arrange(Arrangement arrangement);

  /// Has the kernels of so many steps of dynamics compiled together, unless an earlier run had the same kinds of step.
  void rehearse(const RunPlan& plan, int steps);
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
  /// Gives the device a box that host code has changed.
  void follow_box();
  /// Calls the hooks initial_integrate and post_integrate, or final_integrate. Plain velocity Verlet is left to the
  /// force kernel instead.
  void integrate(Half half, int vflag);
  /// Has the device decide whether this step rebuilds, unless a fix forces that.
  void update_lists();
  /// Computes all forces, and sees to it that the styles get their tallies. `later_hooks` are the hooks that follow on
  /// this step.
  void compute_forces(TallyFlags flags, int later_hooks, ForceUpdate update = ForceUpdate::overwrite);
  /// Writes the thermo output, dumps and restart files that are due on this step.
  void write_output();
  /// Loads the atoms again in double precision, with the lists that they have now.
  void promote_to_double(const std::string& reason);

 private:
  StepProgram& program();
  void load();
  /// Waits for all recorded work, and gives LAMMPS's objects the box, the totals and the fixes' scalars.
  void catch_up();
  void take_box();
  void sync_to_host(const DataMask& data_mask);
  void return_fix_data();
  /// Does the same, and also returns what the pair styles keep.
  void return_style_data();
  /// Sends the topology and the fixes' data, if the atoms are new.
  void follow_atoms(const RunPlan& plan);
  /// Carries out an update for which the device has halted before the forces of `step`.
  void serve_halt(ListUpdate update, bigint step, Haste haste);
  void rebuild_on_host(HostLists lists);
  /// Carries out the rebuild that a fix or a restart file forces on this step.
  void force_rebuild();
  void run_hook_on_host(const RunPlan::PlacedFix& placed, int hook, int vflag);
  /// Returns whether this step has a sample, but no output, for which the host would wait.
  bool defers_samples(bigint step) const;
  void salvage() noexcept;

  LAMMPS* lmp_;
  Session& session_;
  const RunPlan* plan_ = nullptr;
  /// This is null outside of carry_out.
  RunDumps* dumps_ = nullptr;
  HostMirror mirror_;
  /// These are the flags of the last forces.
  TallyFlags flags_;
  bool styles_lack_totals_ = false;
  /// This is true if a scale factor of the pair style reads what the device may change, such as the box.
  bool scale_factors_wait_ = false;
  /// This is true while the batch may hold samples of steps that the device has not taken.
  bool holds_samples_back_ = false;
  /// This is true from when a fix has added or removed atoms in post_integrate until the rebuild that it has forced.
  bool host_has_taken_over_ = false;
  /// This is set for a step on which the force kernel can integrate.
  std::optional<Integration> fused_;
};

}  // namespace mdaccel::lammps
