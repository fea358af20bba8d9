#pragma once

#include <optional>

#include "lib/api/engine.h"
#include "lib/methods/nose_hoover.h"
#include "mdaccel/simulation.h"

namespace mdaccel {

/// Records the steps of an engine's ensemble and constraints, in the order in which LAMMPS's fixes would take them.
class Stepper {
 public:
  explicit Stepper(Engine& engine) : engine_(engine), model_(engine.model), system_(engine.system) {}

  /// Throws unless the engine's precision can do this ensemble.
  void check_precision(const Ensemble& ensemble) const;
  /// Puts the thermostat and the barostat at rest.
  void forget_chains() { nose_hoover_.reset(); }
  /// Loads the model, satisfies the constraints, and computes the forces with which the next step starts.
  void set_up();
  /// Throws unless a run can start from the present state, which must have been set up.
  void check_run();
  /// Takes up to so many steps, and returns how many. It ends with the totals of the last.
  int run(int steps, const ShouldStop& should_stop);
  Observables observe();

  /// Returns the constraints on the device, or null if there are none. They are set again after each load.
  ShakeConstraints* load_constraints();
  double degrees_of_freedom() const;

 private:
  double half_kick() const { return model_.timestep / 2 / model_.units.mvv2e; }
  void move_onto_constraints();
  /// Records the forces of the force field, the Langevin thermostat and the constraints. `share` is how far into the
  /// run the step lies, and `kicks` how many half kicks the forces give before the next drift.
  void compute_forces(Tallies tallies, double share, int kicks);
  void start_nose_hoover();
  void start_piston(NoseHooverState& state, const Observables& now, bool is_new) const;

  Engine& engine_;
  Model& model_;
  System& system_;
  std::optional<ShakeConstraints> shake_;
  std::optional<NoseHooverIntegrator> nose_hoover_;
  /// Langevin's factor for each type is 1.
  Buffer couplings_;
};

}  // namespace mdaccel
