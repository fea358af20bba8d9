#pragma once

#include <algorithm>
#include <functional>

#include "lib/system.h"
#include "mdaccel/simulation.h"

namespace mdaccel {

/// When lists are rebuilt.
struct RebuildSchedule {
  NeighborSettings settings;
  bool never = false;
  int age = 0;  ///< steps since the last rebuild
  /// Rebuilds that were needed at the first chance, and so perhaps before it.
  long dangerous = 0;
  /// How much of the skin the box's own motion has used up.
  double box_travel = 0;

  double allowed_displacement() const { return std::max(0.0, (settings.skin - box_travel) / 2); }

  bool allows_rebuild_at(int at_age) const {
    return !never && at_age >= settings.delay && at_age % settings.every == 0;
  }
};

/// The step loop.
class Stepper {
 public:
  /// Must rebuild the system. Its argument counts the steps of this call, from 1.
  using Rebuild = std::function<void(int step)>;

  explicit Stepper(System& system) : system_(system) {}

  RebuildSchedule schedule;

  /// Takes whole steps, from stored forces to stored forces. The last has `tallies`. Forces, kicks and drift are one
  /// kernel, and the host waits only around rebuilds.
  void advance(int steps, const Integration& integration, Tallies tallies, const Rebuild& rebuild);

  /// For a caller that takes a step piece by piece: ages the lists, and says whether to rebuild them now.
  bool step_needs_rebuild();

 private:
  bool checks_at(int age) const { return schedule.settings.check && schedule.allows_rebuild_at(age); }
  /// A stage of the step in `slot`, which checks displacements if the next step, at `next_age`, calls for it.
  VerletStage guarded_stage(const Integration& integration, int slot, int next_age) const;
  void clear_halts();
  int first_halted_slot(int last_slot);
  void note_rebuild();
  void advance_on_fixed_schedule(int steps, const Integration& integration, Tallies tallies, const Rebuild& rebuild);
  void advance_in_lockstep(int steps, const Integration& integration, Tallies tallies, const Rebuild& rebuild);
  void advance_with_checks(int steps, const Integration& integration, Tallies tallies, const Rebuild& rebuild);

  System& system_;
  Buffer halts_;
  int expected_lifetime_ = 1;
};

}  // namespace mdaccel
