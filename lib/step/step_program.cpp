#include "lib/step/step_program.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <utility>

#include "lib/core/error.h"
#include "lib/core/temporarily.h"

namespace mdaccel {

class StepProgram::TaskStage : public Stage, public TaskBatch {
 public:
  using TaskBatch::TaskBatch;

  bool enqueue(const Ending& ending) override {
    launch(ending);
    return true;
  }

  /// This keeps the sums out of the pool while more tasks may join.
  std::shared_ptr<BlockSums> held_sums;
};

class StepProgram::ScalarStage : public Stage, public ScalarBatch {
 public:
  using ScalarBatch::ScalarBatch;

  bool enqueue(const Ending& /*ending*/) override {
    launch();
    return false;
  }
};

StepProgram::StepProgram(Context& context, Atoms& atoms, PackedAtoms& packed)
    : context_(context), atoms_(atoms), packed_(packed) {
  atoms.order.flush = [this] { flush(); };
}

// Launches run in order, so sums that no result refers to may go to a later one. Each turn then has the same buffers.
std::shared_ptr<BlockSums> StepProgram::unused_sums() {
  const auto found = std::find_if(pool_.begin(), pool_.end(), [](const auto& sums) { return sums.use_count() == 1; });
  return found != pool_.end() ? *found : pool_.emplace_back(std::make_shared<BlockSums>(context_));
}

void StepProgram::add(std::unique_ptr<Stage> stage) { open_.stages.push_back(std::move(stage)); }

void StepProgram::add_trailing(std::unique_ptr<Stage> stage, const std::vector<ReductionResult>& inputs) {
  open_.trailing.push_back(std::move(stage));
  open_.inputs_of_trailing.insert(open_.inputs_of_trailing.end(), inputs.begin(), inputs.end());
}

void StepProgram::place_trailing_stages() {
  open_.inputs_of_trailing.clear();
  for (std::unique_ptr<Stage>& stage : std::exchange(open_.trailing, {})) add(std::move(stage));
}

ReductionResult StepProgram::add(Task&& task) {
  auto* batch = last_stage<TaskStage>();
  if (batch == nullptr || !batch->has_room_for(task)) {
    auto fresh = std::make_unique<TaskStage>(context_, atoms_, packed_);
    if (!fresh->has_room_for(task)) throw Error("a task has too many operations for one kernel");
    batch = fresh.get();
    add(std::move(fresh));
  }
  ReductionResult result;
  result.first_ = batch->columns();
  batch->add(std::move(task));
  result.count_ = batch->columns() - result.first_;
  if (result.count_ == 0) return result;
  if (!batch->held_sums) batch->held_sums = unused_sums();
  batch->sums = batch->held_sums.get();
  batch->sums->expect_launch();
  result.program_ = this;
  result.launch_ = batch->held_sums;
  result.maxima_ = batch->maxima() >> result.first_;
  return result;
}

void StepProgram::add(ScalarOperation operation) {
  std::vector<std::unique_ptr<Stage>>& stages = open_.stages;
  auto place = stages.end();
  if (const auto* tasks = last_stage<TaskStage>()) {
    const auto is_their_sum = [&](const SumInput& input) { return input.launch == tasks->sums; };
    const auto is_their_input = [&](ScalarPlace output) { return tasks->reads(output); };
    if (std::none_of(operation.inputs.begin(), operation.inputs.end(), is_their_sum) &&
        std::none_of(operation.outputs.begin(), operation.outputs.end(), is_their_input))
      --place;
  }
  auto* batch = place != stages.begin() ? dynamic_cast<ScalarStage*>(std::prev(place)->get()) : nullptr;
  if (batch == nullptr || !batch->has_room_for(operation)) {
    auto fresh = std::make_unique<ScalarStage>(context_, packed_, sums_of_ranks_);
    if (!fresh->has_room_for(operation)) throw Error("an operation on scalars has too many inputs for one kernel");
    batch = fresh.get();
    stages.insert(place, std::move(fresh));
  }
  if (operation.changes_box()) packed_.box_is_on_device = true;
  batch->add(std::move(operation));
}

void StepProgram::close_turn(bool ends) {
  for (const std::unique_ptr<Stage>& stage : open_.stages) {
    if (auto* tasks = dynamic_cast<TaskStage*>(stage.get())) tasks->held_sums.reset();
  }
  open_.inputs_of_trailing.clear();
  open_.number = context_.status().turn;
  open_.ends = ends;
  turns_.push_back(std::exchange(open_, {}));
}

void StepProgram::end_turn(std::int64_t step) {
  close_turn(/*ends=*/true);
  ++context_.status().turn;
  context_.status().step = step;
  advance(Until::launched);
  if (!spent_.empty()) spent_.pop_front();
}

void StepProgram::flush() {
  if (atoms_.order.is_launching) return;
  place_trailing_stages();
  if (!open_.stages.empty()) close_turn(/*ends=*/false);
  advance(Until::carried_out);
  if (!goes_on) spent_.clear();
}

void StepProgram::fetch(std::vector<BlockSums*> sums) {
  const auto send = [&sums] {
    for (BlockSums* part : sums) part->send_with_status();
  };
  if (!sums.empty()) add(std::make_unique<PlainStage>(send));
  flush();
  for (BlockSums* part : sums) part->take_from_status();
}

void StepProgram::rehearse(const std::function<void()>& work) {
  StatusMirror& status = context_.status();
  const Temporarily keeps_schedule(schedule, schedule);
  const Temporarily keeps_unseen_steps(unseen_steps_, unseen_steps_);
  const Temporarily keeps_turn(status.turn, status.turn);
  const Temporarily keeps_launched_turn(status.launched_turn, status.launched_turn);
  const Temporarily keeps_step(status.step, status.step);
  try {
    work();
    flush();
  } catch (...) {
    abandon();
    throw;
  }
}

void StepProgram::advance(Until goal) {
  try {
    while (launched_ < turns_.size() || (goal == Until::carried_out && may_be_halted_)) {
      if (launched_ == turns_.size() || launch_next()) look();
    }
  } catch (...) {
    abandon();
    throw;
  }
  if (may_be_halted_) return;
  turns_.clear();
  launched_ = 0;
}

bool StepProgram::launch_next() {
  const Turn& turn = turns_[launched_++];
  const NumberFormat& format = context_.format();
  if (turn.ends) ++schedule.age;
  const Ending ending = turn.ends ? schedule.ending(format) : Ending();
  const auto launch_stages = [&] {
    const Temporarily launching(atoms_.order.is_launching, true);
    bool has_ended = false;
    for (const auto& stage : turn.stages) has_ended = stage->enqueue(stage == turn.stages.back() ? ending : Ending());
    if (turn.ends && !has_ended) TaskBatch(context_, atoms_, packed_).launch(ending);
    for (const auto& stage : turn.trailing) stage->enqueue(Ending());
  };
  // The exchanges of several ranks would cut a graph short.
  context_.ranks().drivers() == 1 ? context_.device().as_graph(launch_stages) : launch_stages();
  if (!turn.ends) return false;
  ++context_.status().launched_turn;
  const bool may_halt = may_pause || ending.checks != 0 || ending.always_halts != 0;
  may_be_halted_ = may_be_halted_ || may_halt;
  if (may_halt && context_.ranks().drivers() > 1 && !context_.shares_halts_on_host()) merge_halts();
  if (must_keep_step()) return may_halt;
  return schedule.is_time_to_look(++unseen_steps_, format);
}

void StepProgram::merge_halts() {
  StatusMirror& status = context_.status();
  context_.transport().gather_from_all(status.for_reading(), sizeof(int), halts_of_ranks_,
                                       offsetof(Status, halted) + status.slot() * sizeof(int));
  context_.integer_kernel("merge_halts", "kernels/step/merge_halts.cl")({1}, context_.ranks().size(), status.slot(),
                                                                        halts_of_ranks_, status.for_writing());
}

std::uint32_t StepProgram::present_turn() {
  const Status& status = context_.status().on_host();
  return status.turns[static_cast<std::int32_t>(status.turns[1] - status.turns[0]) > 0 ? 1 : 0];
}

// Ranks may differ in how they number their turns.
std::pair<std::uint32_t, int> StepProgram::progress() {
  StatusMirror& status = context_.status();
  const std::uint32_t present = present_turn();
  const auto [lag, halt] = context_.ranks().as_driver_has(
      std::array{static_cast<int>(status.launched_turn - present), status.on_host().halted[present % 2]});
  // A pause comes from scalars, which all ranks have alike.
  const bool has_expired_elsewhere =
      context_.shares_halts_on_host() && context_.ranks().any((halt & ~HALT_FOR_PAUSE) != 0);
  return {status.launched_turn - lag, halt | (has_expired_elsewhere ? 1 : 0)};
}

void StepProgram::look() {
  spent_.clear();
  const auto [present, halt] = progress();
  is_paused_ = (halt & HALT_FOR_PAUSE) != 0;
  const bool is_halted = halt != 0 && !is_paused_;
  for (; launched_ > 0 && !(is_halted && turns_.front().number == present); --launched_) {
    spent_.push_back(std::move(turns_.front()));
    turns_.pop_front();
  }
  launched_ = 0;
  unseen_steps_ = 0;
  may_be_halted_ = false;
  // One look settles a hasty rebuild. Its turn must not outlast that, since a later run may use the number again.
  const bool was_cut_short = std::exchange(turn_of_rebuild_, std::nullopt) == present;
  if (!is_halted) return;

  rewind_to(present);
  carry_out(was_cut_short ? ListUpdate::finish_rebuild : schedule.update_at_stake(context_.format()));
}

void StepProgram::rewind_to(std::uint32_t present) {
  StatusMirror& status = context_.status();
  schedule.age -= static_cast<int>(std::exchange(status.launched_turn, present) - present);
  status.resume();
}

void StepProgram::resume() {
  flush();
  if (!std::exchange(is_paused_, false)) return;
  StatusMirror& status = context_.status();
  const auto [present, halt] = progress();
  const bool lists_have_expired = halt != HALT_FOR_PAUSE;
  status.step = status.step_of(present);
  status.turn = present;
  rewind_to(present);
  if (lists_have_expired) carry_out(schedule.update_at_stake(context_.format()));
}

void StepProgram::carry_out(ListUpdate update) {
  StatusMirror& status = context_.status();
  // Several ranks need each other's counts for a rebuild.
  const bool is_alone = !in_lockstep && context_.ranks().drivers() == 1;
  const Haste haste = update == ListUpdate::rebuild && is_alone ? Haste::without_waiting : Haste::none;
  if (update == ListUpdate::rebuild) schedule.note_rebuild();
  std::deque<Turn> halted = std::exchange(turns_, {});
  const Temporarily keeps_spent_turns(goes_on, true);
  update_lists(update, status.step_of(status.launched_turn), haste);
  flush();
  turns_ = std::move(halted);
  turn_of_rebuild_.reset();
  if (haste == Haste::none) return;
  turn_of_rebuild_ = status.launched_turn;
  may_be_halted_ = true;
}

// After an error the caller may go on, from wherever the device has stopped.
void StepProgram::abandon() noexcept {
  open_ = {};
  turns_.clear();
  spent_.clear();
  launched_ = 0;
  unseen_steps_ = 0;
  may_be_halted_ = is_paused_ = false;
  turn_of_rebuild_.reset();
  try {
    StatusMirror& status = context_.status();
    const std::uint32_t present = context_.device().is_on_standby() ? status.launched_turn : present_turn();
    status.step = status.step_of(present);
    status.turn = status.launched_turn = present;
    status.resume();
  } catch (const std::exception&) {
    // The device has failed, and the error on its way says so.
  }
}

}  // namespace mdaccel
