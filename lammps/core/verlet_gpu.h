#pragma once

#include <memory>
#include <optional>

#include "lammps/core/host_mirror.h"
#include "lammps/core/run_plan.h"
#include "lib/stepper.h"
#include "verlet.h"

namespace mdaccel::lammps {

/// The run style that keeps atoms on the device. A run that cannot be resident is LAMMPS's own Verlet run, in which the
/// pair styles offload.
class VerletGpu : public LAMMPS_NS::Verlet {
 public:
  static constexpr const char* style = "verlet/gpu";

  using Verlet::Verlet;

  void init() override;
  void setup(int print_output) override;
  void run(int steps) override;
  void cleanup() override;

  /// Null where the steps are not this style's to take, as in a rerun.
  const RunPlan* plan() const { return plan_ ? &*plan_ : nullptr; }

 private:
  struct Resident {
    Resident(LAMMPS* lmp, Session& session);
    HostMirror mirror;
    Stepper stepper;
  };

  void make_plan();
  void start_resident_run();
  void take_steps(int steps);
  /// How many steps from the `done`-th of this run need no host code before their end.
  int quiet_steps(int done, int steps);
  void take_quiet_steps(int count, const Integration& integration);
  void take_step_with_hooks();
  void integrate(int hook);
  void rebuild(bool forced);
  void compute_forces_after_hooks();
  void hand_results_to_host();
  void end_step();
  template <typename Hook>
  void on_host(const Needs& needs, const Hook& hook);
  void publish_schedule();
  Tallies tallies() const;
  void salvage() noexcept;

  std::shared_ptr<Session> session_;
  std::optional<RunPlan> plan_;
  std::optional<Resident> resident_;
  bool follows_setup_ = false;
};

}  // namespace mdaccel::lammps
