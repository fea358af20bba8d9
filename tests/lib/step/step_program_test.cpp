// Turns that are recorded ahead of the device, halted and launched again, against a loop on the host.
#include "lib/ops/sums.h"
#include "tests/support/toy_host.h"

namespace mdaccel::test {
namespace {

const Box box_of_turns{{-3, 1, 2}, {9, 11, 8}};
constexpr double skin_of_turns = 0.3;
constexpr int turn_count = 150;

/// Lets free atoms drift by a time that differs from step to step, so that a turn which is lost or repeated shows.
class Turns : public OnTarget {
 protected:
  static double time_of(int step) { return 0.01 + 0.001 * (step % 7); }

  StepProgram& program() { return host_.system.program(); }

  /// Records all turns, and returns the steps of the rebuilds. `meanwhile` is called as a part of each.
  std::vector<std::int64_t> drift(
      const NeighborSettings& settings, const std::function<void()>& meanwhile = [] {}) {
    std::vector<std::int64_t> rebuilds;
    program().schedule.settings = settings;
    program().update_lists = [&](ListUpdate update, std::int64_t step, Haste haste) {
      if (update == ListUpdate::rebuild) rebuilds.push_back(step);
      meanwhile();
      EXPECT_TRUE(host_.system.rebuild(Wrap::into_box, haste));
    };
    for (int step = 1; step <= turn_count; ++step) {
      host_.system.run(0, [&](Task& task) { ops::drift(task, time_of(step)); });
      program().end_turn(step);
    }
    program().flush();
    return rebuilds;
  }

  /// Returns the steps on which neigh_modify would rebuild.
  std::vector<std::int64_t> expected_rebuilds(const NeighborSettings& settings) const {
    double fastest = 0;
    for (const ToyAtom& atom : all_) fastest = std::max(fastest, distance_between(atom.velocity, {}));
    std::vector<std::int64_t> rebuilds;
    double time = 0;
    for (int step = 1, age = 1; step <= turn_count; ++step, ++age) {
      time += time_of(step);
      if (age < settings.delay || age % settings.every != 0) continue;
      if (settings.check && fastest * time <= settings.skin / 2) continue;
      rebuilds.push_back(step);
      time = age = 0;
    }
    return rebuilds;
  }

  void expect_each_turn_ran_once() {
    double time = 0;
    for (int step = 1; step <= turn_count; ++step) time += time_of(step);
    for (const ToyAtom& found : host_.atoms()) {
      const ToyAtom& atom = all_.at(found.id - 1);
      for (int axis = 0; axis < 3; ++axis) {
        const double miss = found.position[axis] - atom.position[axis] - time * atom.velocity[axis];
        ASSERT_NEAR(std::remainder(miss, box_of_turns.high[axis] - box_of_turns.low[axis]), 0, 1e-11) << atom.id;
      }
    }
  }

  std::vector<ToyAtom> all_ = random_atoms(300, box_of_turns);
  ToyHost host_{GetParam(), {box_of_turns, 3, std::nullopt, 2.1}, all_};
};

TEST_P(Turns, RunOnceEachAndWaitLittleMoreThanOnceForEachRebuild) {
  const NeighborSettings settings{skin_of_turns, 1, 0, true};
  const std::size_t waits_before = host_.context.device().counters().waits;
  const std::vector<std::int64_t> rebuilds = drift(settings);
  EXPECT_EQ(rebuilds, expected_rebuilds(settings));
  EXPECT_LE(host_.context.device().counters().waits - waits_before, rebuilds.size() + 2);
  expect_each_turn_ran_once();
}

TEST_P(Turns, KeepToEveryAndDelay) {
  const NeighborSettings settings{skin_of_turns, 4, 12, true};
  const std::vector<std::int64_t> rebuilds = drift(settings);
  EXPECT_EQ(rebuilds, expected_rebuilds(settings));
  EXPECT_EQ(program().schedule.dangerous, rebuilds.size());
  EXPECT_EQ(program().schedule.age, turn_count - rebuilds.back());
  expect_each_turn_ran_once();
}

TEST_P(Turns, RebuildWithoutACheck) {
  const NeighborSettings settings{skin_of_turns, 5, 0, false};
  EXPECT_EQ(drift(settings), expected_rebuilds(settings));
  expect_each_turn_ran_once();
}

TEST_P(Turns, LeaveTheProgramEmptyForARebuild) {
  drift({skin_of_turns, 1, 0, true}, [&] {
    EXPECT_FALSE(program().is_ahead());
    EXPECT_EQ(host_.system.run(0, ops::count_atoms)[0], 300);
  });
  expect_each_turn_ran_once();
}

TEST_P(Turns, FinishARebuildThatRanOutOfRoom) {
  // In a corner of the box, each atom has seven ghosts.
  const Box corner{box_of_turns.low, plus_times(box_of_turns.low, 1, {2, 2, 2})};
  std::vector<std::pair<ListUpdate, std::int64_t>> updates;
  program().schedule.settings = {skin_of_turns, 1, 0, true};
  program().update_lists = [&](ListUpdate update, std::int64_t step, Haste haste) {
    updates.emplace_back(update, step);
    EXPECT_TRUE(host_.system.rebuild(Wrap::into_box, haste));
  };
  host_.system.run(0, [&](Task& task) { ops::follow_box(task, box_of_turns, corner); });
  ReductionResult count;
  for (int step = 1; step <= 5; ++step) {
    program().end_turn(step);
    count = host_.system.run(0, ops::count_atoms);
  }
  EXPECT_EQ(count[0], 300);
  EXPECT_THAT(updates, testing::ElementsAre(testing::Pair(ListUpdate::rebuild, 1),
                                            testing::Pair(ListUpdate::finish_rebuild, 1)));
  EXPECT_EQ(host_.system.packed().count(), 8 * 300);
}

TEST_P(Turns, AreDroppedAfterAnErrorAndLaterWorkRuns) {
  const NeighborSettings settings{skin_of_turns, 1, 0, true};
  EXPECT_THAT([&] { drift(settings, [] { throw std::runtime_error("no lists"); }); }, fails_saying("no lists"));
  EXPECT_FALSE(program().is_ahead());
  EXPECT_EQ(host_.context.status().step, expected_rebuilds(settings).front());
  EXPECT_EQ(host_.system.run(0, ops::count_atoms)[0], 300);
}

MDACCEL_INSTANTIATE(Turns, Precision::full);

}  // namespace
}  // namespace mdaccel::test
