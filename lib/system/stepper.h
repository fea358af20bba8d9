#pragma once

#include <algorithm>
#include <functional>

#include "lib/system/system.h"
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

/// What must happen before a step's forces are computed.
enum class ListUpdate {
  none,
  rebuild,
  /// The lists stay, but atoms have moved so far that float separations could wrap around; see kernels/atoms/postype.h.
  promote_to_double,
};

/// The step loop.
class Stepper {
 public:
  /// Must carry out an update other than `none`. `step` counts the steps of this call, from 1.
  using UpdateLists = std::function<void(ListUpdate update, int step)>;

  explicit Stepper(System& system) : system_(system) {}

  RebuildSchedule schedule;
  /// Whether the caller can carry out `promote_to_double`. If not, atoms that move too far are a fault.
  bool can_promote_to_double = false;

  /// Takes whole steps, from stored forces to stored forces. The last has `tallies`. Forces, kicks and drift are one
  /// kernel, and the host waits only around rebuilds. It counts the steps on from Faults::step.
  void advance(int steps, const Integration& integration, Tallies tallies, const UpdateLists& update);

  /// For a caller that takes a step piece by piece: ages the lists, and says what they need now.
  ListUpdate age_lists();

 private:
  /// The update that comes due at this age if an atom has moved further than displacement_limit.
  ListUpdate update_at_stake(int age) const;
  double displacement_limit(ListUpdate update) const;
  /// Reads the displacements if the lists' age calls for it.
  ListUpdate judge_lists();
  /// Null if the step that uses lists of this age checks or rebuilds them anyway.
  std::optional<DisplacementWatch> watch_at(int age, std::int64_t step) const;
  /// The stage that follows the forces of `step`, from 0, and opens a step with lists of `next_age` if there is one.
  VerletStage stage_after(int step, int next_age);
  /// The same in `step_in_batch`, with the check that can halt the next step.
  VerletStage guarded_stage_after(int step, int step_in_batch, int next_age);
  void compute(const VerletStage& stage);
  void clear_rebuild_flags();
  int first_flagged_step(int last_in_batch);
  void note_rebuild();
  /// Follows the halt of `step`.
  void update_lists(int step);
  void advance_on_fixed_schedule();
  void advance_in_lockstep();
  void advance_with_checks();

  /// The arguments of the present call of advance.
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
