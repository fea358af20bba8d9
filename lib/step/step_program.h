#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <vector>

#include "lib/ops/scalar_batch.h"
#include "lib/ops/task_batch.h"
#include "lib/step/rebuild_schedule.h"
#include "lib/step/reduction_result.h"
#include "lib/step/stage.h"

namespace mdaccel {

/// Records the stages of a run's steps, fuses them, and keeps the device busy with them while the host goes on.
///
/// A *turn* is the work from one decision about the lists to the next: a step's forces and its second half, and then
/// the next step's first half. Its last launch checks the displacements, and *halts* the later turns if the lists have
/// expired. The host launches turns without looking, and keeps them until it has. If it then finds a halt, it rebuilds
/// and launches the halted turns again. The code that has recorded them never learns of this.
///
/// An operation on scalars may also *pause* the program, when it needs the host. The later turns are then dropped, and
/// so is all that is recorded until `resume`. Dropped turns do not age the lists, but they spoil the forces and sums.
///
/// Whatever reads a result or touches an AtomArray first has all recorded work carried out.
class StepProgram {
 public:
  /// Carries out an update of the lists before the forces of `step`. The program is empty meanwhile.
  using UpdateLists = std::function<void(ListUpdate update, std::int64_t step, Haste haste)>;

  StepProgram(Context& context, Atoms& atoms, PackedAtoms& packed);
  StepProgram(const StepProgram&) = delete;
  StepProgram& operator=(const StepProgram&) = delete;

  Context& context() { return context_; }

  /// Records a task, and returns a handle on its reductions. Consecutive tasks share a kernel as far as they fit.
  ReductionResult add(Task&& task);
  /// Records an operation on scalars. It goes before the last tasks if it is independent of them, so that they and the
  /// next can share a kernel.
  void add(ScalarOperation operation);
  /// Records a stage of any other kind.
  void add(std::unique_ptr<Stage> stage);
  /// Records a stage that only reads sums, for the end of the turn, so that it parts no others that could share a
  /// kernel. No task of the turn takes the place of its `inputs`.
  void add_trailing(std::unique_ptr<Stage> stage, const std::vector<ReductionResult>& inputs);
  /// Puts those stages before whatever is recorded next after all.
  void place_trailing_stages();
  /// Returns the last stage if it is of this kind and has not been launched, or else null.
  template <typename Kind>
  Kind* last_stage() {
    return open_.stages.empty() ? nullptr : dynamic_cast<Kind*>(open_.stages.back().get());
  }

  /// Ends the turn where the atoms have their positions for the forces of `step`. The lists age by one step, and are
  /// updated if `schedule` says so.
  void end_turn(std::int64_t step);
  /// Launches all recorded work, with the rebuilds that it calls for. It waits only if a turn may be halted.
  void flush();
  /// Flushes, and brings these sums to the host with the same wait.
  void fetch(std::vector<BlockSums*> sums);
  /// Runs `work`, which records steps whose launches are dropped, and then returns to the present turn and schedule.
  void rehearse(const std::function<void()>& work);
  /// Returns whether stages have been recorded that are not known to have been carried out.
  bool is_ahead() const { return !open_.stages.empty() || !open_.trailing.empty() || !turns_.empty(); }
  /// Returns whether the host has seen a pause.
  bool is_paused() const { return is_paused_; }
  /// Flushes, and ends a pause if there is one. The lists are then those that the first dropped turn would have had.
  void resume();

  RebuildSchedule schedule;
  UpdateLists update_lists;
  /// If this is set, no work is recorded behind a turn that may halt.
  bool in_lockstep = false;
  /// This must be set while turns are recorded that may pause the program.
  bool may_pause = false;
  /// If this is set, more turns will follow, and a flush leaves the freeing of the old ones to them.
  bool goes_on = false;

 private:
  class TaskStage;
  class ScalarStage;

  /// Holds a turn's stages, or the part of them that came between two flushes.
  struct Turn {
    std::vector<std::unique_ptr<Stage>> stages;
    std::vector<std::unique_ptr<Stage>> trailing;
    std::vector<ReductionResult> inputs_of_trailing;
    std::uint32_t number = 0;
    bool ends = false;
  };
  enum class Until { launched, carried_out };

  bool must_keep_step() const { return in_lockstep || context_.shares_halts_on_host(); }
  std::shared_ptr<BlockSums> unused_sums();
  void close_turn(bool ends);
  void advance(Until goal);
  /// Launches the next turn, and returns whether the host should now look for a halt.
  bool launch_next();
  /// Halts the next turn on all ranks' devices if one of them has halted it.
  void merge_halts();
  /// Waits for the launched turns, drops those that have run, and deals with a halt.
  void look();
  /// Lets the device go on from the halted turn `present`, as if no later one had been launched.
  void rewind_to(std::uint32_t present);
  void carry_out(ListUpdate update);
  /// Returns the number of the last turn that the device has reached.
  std::uint32_t present_turn();
  /// Returns that turn and its reasons to halt, on which all ranks agree.
  std::pair<std::uint32_t, int> progress();
  void abandon() noexcept;

  Context& context_;
  Atoms& atoms_;
  PackedAtoms& packed_;
  Turn open_;
  /// These are not known to have run. The first `launched_` of them have been launched.
  std::deque<Turn> turns_;
  std::size_t launched_ = 0;
  /// These have run. After a look the device stands idle, so one is freed with each later turn, and the rest just
  /// before the next look.
  std::deque<Turn> spent_;
  bool may_be_halted_ = false;
  bool is_paused_ = false;
  /// This is the turn before which the lists were last built.
  std::optional<std::uint32_t> turn_of_rebuild_;
  int unseen_steps_ = 0;
  std::vector<std::shared_ptr<BlockSums>> pool_;
  SumsOfRanks sums_of_ranks_;
  Buffer halts_of_ranks_;
};

}  // namespace mdaccel
