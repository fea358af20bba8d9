#pragma once

#include <string>
#include <vector>

#include "lammps/core/run/resident_run.h"

namespace mdaccel::lammps {

/// Goes through one step of each kind that a resident run will have, while the device only notes the kernels. They can
/// then be compiled together, before the first step.
///
/// It records the same stages as ResidentRun, and flushes at the same points, but runs no host code and changes none of
/// LAMMPS's objects. A kernel that it misses is compiled at its first use.
class Rehearsal {
 public:
  /// Finds the kinds among the next `steps` steps.
  Rehearsal(LAMMPS* lmp, Session& session, const RunPlan& plan, HostMirror& mirror, int steps);

  /// Returns a text that is the same for two runs only if they are likely to need the same kernels.
  std::string signature() const;
  /// Takes the steps. It must be called within Session::rehearse, with the atoms loaded.
  void take_steps();

  /// Stands in for a wait of the host's.
  void catch_up();

 private:
  /// Stands for all steps on which the same fixes act and the same output is due.
  struct Kind {
    bigint step;
    DueOutput output;
    std::string name;
  };
  using Computes = std::vector<const Compute*>;

  Kind kind_of(bigint step) const;
  void find_kinds();
  /// Returns the least or the most that a step of this kind may tally.
  TallyFlags least_tallies(const Kind& kind) const;
  TallyFlags most_tallies(const Kind& kind) const;

  void take_step(const Kind& kind, TallyFlags flags);
  void compute_forces(const Kind& kind, TallyFlags flags);
  void run_hooks(int hook, TallyFlags flags);
  void write_output(const Kind& kind);
  /// Stands in for host code with this mask, which may invoke these computes.
  void on_host(const DataMask& data_mask, const Computes& computes = {});
  void rebuild();

  LAMMPS* lmp_;
  Session& session_;
  const RunPlan& plan_;
  HostMirror& mirror_;
  bigint first_step_;
  bigint last_step_;
  /// These are the kinds of step that another follows, and then the last step.
  std::vector<Kind> kinds_;
  Computes of_thermo_;
  /// These are the computes of each fix on the host, in the order of the plan's fixes.
  std::vector<Computes> of_fixes_;
  /// If a fix cannot rehearse, the tasks around it would be fused wrongly, so no fix does.
  bool fixes_can_rehearse_ = true;
  bool has_barostat_ = false;
};

}  // namespace mdaccel::lammps
