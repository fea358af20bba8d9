// Atoms that change ranks, which are threads, against following every atom on the host.
#include "lib/ops/motion.h"
#include "tests/support/thread_ranks.h"
#include "tests/support/toy_host.h"

namespace mdaccel::test {
namespace {

void drift_and_wrap(ToyAtom& atom, const Box& box, double time) {
  atom.position = plus_times(atom.position, time, atom.velocity);
  Vec3 crossed = fractions_in(box, atom.position);
  for (int axis = 0; axis < 3; ++axis) {
    crossed[axis] = std::floor(crossed[axis]);
    atom.image_flags += static_cast<int>(crossed[axis]) * (1 << 10 * axis);
  }
  atom.position = plus_times(atom.position, -1, along_edges(box, crossed));
}

using MigrationOfThreads = OnTarget;

TEST_P(MigrationOfThreads, EveryAtomReachesItsOwnerWithAllThatItHas) {
  const Domain domain = split_domain({{-3, 1, 2}, {9, 11, 8}, 3, -2, 1.5}, 2.1, {0, 0.45, 1}, {0, 0.6, 1});
  // Three ranks start empty.
  const std::vector<ToyAtom> start = random_atoms(300, domain.box, {{0, 0, 0}, {0.44, 0.59, 1}});
  ThreadRank::run(4, [&](std::unique_ptr<Communicator> ranks) {
    ToyHost host(GetParam(), domain, start, std::move(ranks));
    std::vector<ToyAtom> all = start;
    std::vector<int> expected;
    // The host reads nothing in between, so that the rows of those who stay exist on the device alone.
    for (int round = 0; round < 4; ++round) {
      host.system.run(0, [](Task& task) {
        ops::drift(task, 1.2);
        ops::scale_velocity(task, 0.5);
      });
      ASSERT_TRUE(host.system.rebuild(Wrap::into_box));
      EXPECT_FALSE(host.system.atoms().velocities.is_current_on_host());
      expected.clear();
      for (ToyAtom& atom : all) {
        drift_and_wrap(atom, domain.box, 1.2);
        atom.velocity = plus_times({}, 0.5, atom.velocity);
        if (owner_of(domain, atom.position) == host.context.ranks().rank()) expected.push_back(atom.id);
      }
      std::vector<int> owned = host.ids();
      owned.resize(host.system.atoms().owned());
      std::sort(owned.begin(), owned.end());
      EXPECT_EQ(owned, expected) << "round " << round;
    }
    EXPECT_FALSE(expected.empty());
    const std::vector<int> ids_on_device = host.ids();
    const std::vector<ToyAtom> found = host.atoms();
    for (std::size_t i = 0; i < found.size(); ++i) {
      const ToyAtom& atom = all.at(found[i].id - 1);
      ASSERT_EQ(ids_on_device.at(i), atom.id);
      ASSERT_LT(distance_between(found[i].position, atom.position), 1e-13) << atom.id;
      ASSERT_EQ(found[i].velocity, atom.velocity) << atom.id;
      ASSERT_EQ(found[i].image_flags, atom.image_flags) << atom.id;
    }
  });
}

TEST_P(MigrationOfThreads, AnAtomBeyondThePeersOrTheBoxStopsEveryRankAndNoneIsSent) {
  const Domain domain = split_domain({{0, 0, 0}, {30, 6, 6}, 0, 0, 0, {false, true, true}}, 2.1, {0, 0.3, 0.6, 1});
  for (const double jump : {24.0, -5.0}) {
    std::vector<ToyAtom> all = random_atoms(60, domain.box, {{0.1, 0, 0}, {0.9, 1, 1}});
    all.front().position = {1, 3, 3};
    all.front().velocity = {jump, 0, 0};
    ThreadRank::run(3, [&](std::unique_ptr<Communicator> ranks) {
      ToyHost host(GetParam(), domain, all, std::move(ranks));
      host.system.packed().migration().carry = [](const ExchangePlan&) { ADD_FAILURE() << "atoms were sent"; };
      host.system.run(0, [](Task& task) { ops::drift(task, 1); });
      EXPECT_FALSE(host.system.rebuild(Wrap::into_box)) << jump;
    });
  }
}

MDACCEL_INSTANTIATE(MigrationOfThreads, Precision::mixed, Precision::full);

}  // namespace
}  // namespace mdaccel::test
