// Queued tasks against loops on the host, and when they are launched.
#include "lib/ops/descent.h"
#include "lib/ops/forces.h"
#include "lib/ops/sums.h"
#include "tests/support/thread_ranks.h"
#include "tests/support/toy_host.h"

namespace mdaccel::test {
namespace {

const Box box_of_tasks{{-3, 1, 2}, {9, 11, 8}};

class QueuedTasks : public OnTarget {
 protected:
  QueuedTasks() { host_.context.device().set_profiling(true); }

  long launches() {
    const auto& profile = host_.context.device().profile();
    return profile.count("run_tasks") != 0 ? profile.at("run_tasks").launches : 0;
  }

  void expect_same_atoms() {
    for (const ToyAtom& found : host_.atoms()) {
      const ToyAtom& atom = all_.at(found.id - 1);
      ASSERT_LT(distance_between(found.position, atom.position), 1e-12) << atom.id;
      ASSERT_LT(distance_between(found.velocity, atom.velocity), 1e-12) << atom.id;
      ASSERT_LT(distance_between(found.force, atom.force), 1e-12) << atom.id;
    }
  }

  /// An atom's type is its mass too.
  double momentum(int axis, int group_bits = 1) const {
    double sum = 0;
    for (const ToyAtom& atom : all_) sum += (atom.groups & group_bits) != 0 ? atom.type * atom.velocity[axis] : 0;
    return sum;
  }

  // Several blocks, of which the last is not full.
  std::vector<ToyAtom> all_ = random_atoms(701, box_of_tasks);
  ToyHost host_{GetParam(), {box_of_tasks, 3, std::nullopt, 2.1}, all_};
};

TEST_P(QueuedTasks, WaitUntilASumIsReadAndThenRunInOrderAsOneKernel) {
  System& system = host_.system;
  const ReductionResult before = system.run(2, ops::sum_momentum);
  system.run(2, [](Task& task) { ops::kick(task, 0.3); });
  system.run(0, [](Task& task) { ops::drift(task, 0.1); });
  const ReductionResult after = system.run(0, [](Task& task) {
    ops::sum_momentum(task);
    ops::find_fastest(task);
    ops::count_atoms(task);
  });
  EXPECT_EQ(launches(), 0);

  EXPECT_NEAR(before[1], momentum(1, 2), 1e-11);
  double fastest = 0;
  for (ToyAtom& atom : all_) {
    if ((atom.groups & 2) != 0) atom.velocity = plus_times(atom.velocity, 0.3 / atom.type, atom.force);
    atom.position = plus_times(atom.position, 0.1, atom.velocity);
    fastest = std::max(fastest,
                       std::max({std::abs(atom.velocity[0]), std::abs(atom.velocity[1]), std::abs(atom.velocity[2])}));
  }
  for (int axis = 0; axis < 3; ++axis) EXPECT_NEAR(after[axis], momentum(axis), 1e-11);
  EXPECT_NEAR(after[3], fastest, 1e-12);
  EXPECT_EQ(after[4], 701);
  expect_same_atoms();
  EXPECT_EQ(launches(), 1);
}

TEST_P(QueuedTasks, MoreSumsThanAKernelHoldsKeepTheirValuesUntilRead) {
  std::vector<ReductionResult> found;
  std::vector<double> expected;
  // Ten such tasks fill a kernel's columns.
  for (int round = 0; round < 30; ++round) {
    found.push_back(host_.system.run(0, [](Task& task) {
      ops::scale_velocity(task, 0.9);
      ops::sum_momentum(task);
    }));
    for (ToyAtom& atom : all_) atom.velocity = plus_times({}, 0.9, atom.velocity);
    expected.push_back(momentum(2));
  }
  for (int round = 29; round >= 0; --round) EXPECT_NEAR(found[round][2], expected[round], 1e-11) << round;
  EXPECT_EQ(launches(), 3);
}

TEST_P(QueuedTasks, MoreParametersThanAKernelTakesAreSplit) {
  // The parameters of two of these fit.
  const auto shear = [](ops::Phase phase) {
    phase[0] += 0.1 * phase[4];
    return phase;
  };
  for (int round = 0; round < 4; ++round)
    host_.system.run(0, [&](Task& task) { ops::map_phase(task, {}, {1, 1, 1, 1, 1, 1}, shear); });
  for (ToyAtom& atom : all_) atom.position[0] += 0.4 * atom.velocity[1];
  expect_same_atoms();
  EXPECT_EQ(launches(), 2);
}

TEST_P(QueuedTasks, MoreBuffersThanAKernelTakesAreSplit) {
  std::array<Buffer, 2 * TaskBatch::data_slots> coefficients;
  for (std::size_t k = 0; k < coefficients.size(); ++k) {
    const std::vector<double> of_type{0.1 * k, 0.01 * k * k};
    host_.context.device().assign(coefficients[k], of_type);
    host_.system.run(0, [&](Task& task) { ops::drag(task, coefficients[k]); });
    for (ToyAtom& atom : all_) atom.force = plus_times(atom.force, -of_type[atom.type - 1], atom.velocity);
  }
  expect_same_atoms();
  EXPECT_EQ(launches(), 2);
}

TEST_P(QueuedTasks, OneTaskThatIsTooLargeIsRefused) {
  const auto too_many_sums = [](Task& task) {
    for (int k = 0; k < 6; ++k) ops::sum_kinetic_tensor(task);
  };
  EXPECT_THAT([&] { host_.system.run(0, too_many_sums); }, fails_saying("too many operations"));
}

TEST_P(QueuedTasks, TotalsAreOverAllRanksAndAnEmptyOneAddsNothing) {
  const std::vector<ToyAtom> all = random_atoms(50, box_of_tasks, {{0, 0, 0}, {0.69, 1, 1}});
  double lowest = INFINITY;
  for (const ToyAtom& atom : all) lowest = std::min(lowest, atom.position[0] - box_of_tasks.low[0]);
  ThreadRank::run(3, [&](std::unique_ptr<Communicator> ranks) {
    ToyHost host(GetParam(), split_domain(box_of_tasks, 2.1, {0, 0.3, 0.7, 1}), all, std::move(ranks));
    const ReductionResult totals = host.system.run(0, [](Task& task) {
      ops::find_extents(task, box_of_tasks);
      ops::count_atoms(task);
    });
    // This maximum is negative.
    EXPECT_NEAR(totals[3], -lowest, 1e-12);
    EXPECT_EQ(totals[6], 50);
    EXPECT_EQ(totals.on_this_rank(6), host.system.atoms().owned());
  });
}

MDACCEL_INSTANTIATE(QueuedTasks, Precision::mixed, Precision::full);

}  // namespace
}  // namespace mdaccel::test
