#pragma once

#include <memory>
#include <optional>

#include "lammps/core/run/resident_run.h"
#include "verlet.h"

namespace mdaccel::lammps {

/// This is run_style verlet/gpu, which keeps the atoms on the device. Set-up is inherited from Verlet. A run that
/// cannot be resident is LAMMPS's own Verlet run, in which the force styles offload.
class VerletGpu : public LAMMPS_NS::Verlet, public PlannedRun {
 public:
  using Verlet::Verlet;

  void init() override;
  void setup(int print_output) override;
  void run(int steps) override;
  void cleanup() override;

 private:
  enum class Start { with_setup, without_setup };

  void make_plan(Start start);
  void end_residence();
  /// Loads the atoms, and gets everything ready for so many steps.
  void start_resident(int steps);
  void take_steps(int steps);
  void take_step();
  /// These two call the hooks on the host, where they may put forces on ghosts.
  void run_pre_force();
  void run_pre_reverse();

  std::optional<ResidentRun> resident_;
  bool follows_setup_ = false;
};

}  // namespace mdaccel::lammps
