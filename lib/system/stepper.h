#pragma once

#include <algorithm>
#include <functional>

#include "lib/system/system.h"
#include "mdaccel/simulation.h"

namespace mdaccel {

/// Decides on which steps the lists may be rebuilt, as neigh_modify does.
struct RebuildSchedule {
  NeighborSettings settings;
  bool never = false;
  /// This counts the steps since the last rebuild.
  int age = 0;
  /// This counts the rebuilds that were needed at the first chance, and so perhaps before it.
  long dangerous = 0;
  /// The box's own motion has used up this much of the skin.
  double box_travel = 0;

  /// Returns how far an atom may move before a rebuild: half of the skin that is left, in the host's length units.
  double allowed_displacement() const { return std::max(0.0, (settings.skin - box_travel) / 2); }

  /// Returns whether `every` and `delay` allow a rebuild when the lists are so many steps old.
  bool allows_rebuild_at(int at_age) const {
    return !never && at_age >= settings.delay && at_age % settings.every == 0;
  }
};

/// Says what must happen before a step's forces are computed.
enum class ListUpdate {
  none,
  rebuild,
  /// The lists stay, but atoms have moved so far that float separations could wrap around; see kernels/atoms/postype.h.
  promote_to_double,
};

/// Runs the loop of fused velocity Verlet steps, and keeps the schedule of rebuilds.
class Stepper {
 public:
  /// Carries out an update other than `none`. `step` counts the steps of the present call of advance, from 1.
  using UpdateLists = std::function<void(ListUpdate update, int step)>;

  explicit Stepper(System& system) : system_(system) {}

  RebuildSchedule schedule;
  /// This says whether the caller can carry out `promote_to_double`. If not, atoms that move too far are a fault.
  bool can_promote_to_double = false;

  /// Takes whole steps, from stored forces to stored forces. The last has `tallies`. Forces, kicks and drift are one
  /// kernel, and the host waits only around rebuilds. It counts the steps on from Faults::step.
  void advance(int steps, const Integration& integration, Tallies tallies, const UpdateLists& update);

  /// Ages the lists by one step, and returns what they need now. It is for a caller that takes a step piece by piece.
  ListUpdate age_lists();

 private:
  /// Returns the update that comes due at this age if an atom has moved further than displacement_limit.
  ListUpdate update_at_stake(int age) const;
  double displacement_limit(ListUpdate update) const;
  /// Returns what the lists need now. It reads the displacements only if the lists' age calls for it.
  ListUpdate judge_lists();
  /// Returns the guard for a step that uses lists of this age, or nothing if that step checks or rebuilds them anyway.
  std::optional<DisplacementWatch> watch_at(int age, std::int64_t step) const;
  /// Returns the stage that follows the forces of `step`, from 0. Unless that is the last step, the stage includes
  /// initial_integrate of the next, whose lists will have `next_age`.
  VerletStage stage_after(int step, int next_age);
  /// Returns stage_after for a step in a batch, with the displacement check that can flag the next step.
  VerletStage guarded_stage_after(int step, int step_in_batch, int next_age);
  void compute(const VerletStage& stage);
  void clear_rebuild_flags();
  /// Waits for the rebuild flags, and returns the index of the first that is raised, or last_in_batch + 1 if none is.
  int first_flagged_step(int last_in_batch);
  void note_rebuild();
  /// Carries out the update for which `step` was flagged, and clears the flags.
  void update_lists(int step);
  void advance_on_fixed_schedule();
  void advance_in_lockstep();
  void advance_with_checks();

  /// Holds the arguments of the present call of advance.
  struct Stretch {
    int steps;
    Integration integration;
    Tallies tallies;
    UpdateLists update;
    std::int64_t start;
  };

  System& system_;
  Stretch stretch_{};
  Buffer rebuild_flags_;
  int expected_lifetime_ = 1;
};

}  // namespace mdaccel
