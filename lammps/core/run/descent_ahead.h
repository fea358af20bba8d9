#pragma once

#include <functional>

#include "lammps/core/run/resident_run.h"
#include "lib/methods/minimizer.h"

namespace mdaccel::lammps {

/// Lets the device take a minimizer's evaluations by itself, where it has the whole energy and no host code must run.
/// Each is one turn of the StepProgram, with the same launches, and the host learns afterwards what step it was of.
class DescentAhead {
 public:
  DescentAhead(LAMMPS* lmp, Session& session, const RunPlan& plan, ResidentRun& run, Minimizer& method);

  /// Takes the potential energy of an evaluation that the host has seen through. The device is trusted with the energy
  /// only while that exceeds its own sums by a constant, such as the self energy of the charges.
  void compare_energy(double energy);
  /// Leaves the method to the device until the host is needed, if it can. The method must be waiting for an evaluation
  /// whose lists have been updated, and afterwards it is so again unless it has stopped. `take_counters` is called
  /// whenever its state has come back, and must bring LAMMPS's step up to date.
  void go_on(int max_iterations, const std::function<void()>& take_counters);

 private:
  /// Returns the next iteration that the host must see through.
  int iteration_for_host(int max_iterations);
  /// Records so many evaluations, or fewer if the device is seen to have paused.
  void record(long evaluations);

  LAMMPS* lmp_;
  Session& session_;
  const RunPlan& plan_;
  ResidentRun& run_;
  Minimizer& method_;
  bool is_possible_;
  int energies_compared_ = 0;
};

}  // namespace mdaccel::lammps
