// Halos between ranks that are threads, against what a look at all atoms gives.
#include "lib/ops/motion.h"
#include "tests/support/thread_ranks.h"
#include "tests/support/toy_host.h"

namespace mdaccel::test {
namespace {

// Whether an image of the point is within the cutoff of the planes that bound the rank's subdomain.
bool is_in_halo(const Domain& domain, int rank, const Vec3& point) {
  const Vec3 place = fractions_in(domain.box, point);
  for (int axis = 0; axis < 3; ++axis) {
    Vec3 one_period{};
    one_period[axis] = 1;
    const double margin = domain.halo_cutoff * distance_between(kvector_of(domain.box, one_period), {});
    const auto is_near = [&](int shift) {
      return place[axis] + shift > domain.subdomains[rank].low[axis] - margin &&
             place[axis] + shift < domain.subdomains[rank].high[axis] + margin;
    };
    if (!is_near(0) && !(domain.box.periodic[axis] && (is_near(-1) || is_near(1)))) return false;
  }
  return true;
}

class HaloOfThreads : public OnTarget {
 protected:
  template <typename Check>
  void on_every_layout(const Check& check) {
    const Box tilted{{-3, 1, 2}, {11, 13, 8}, 3, -2, 1.5};
    const Box walled{{0, 0, 0}, {20, 7, 7}, 0, 0, 0, {false, true, true}};
    const auto on = [&](const char* name, const Domain& domain, const Bounds& filled) {
      SCOPED_TRACE(name);
      domain_ = domain;
      all_ = random_atoms(300, domain.box, filled);
      ThreadRank::run(static_cast<int>(domain.subdomains.size()), [&](std::unique_ptr<Communicator> ranks) {
        SCOPED_TRACE(name);
        ToyHost host(GetParam(), domain, all_, std::move(ranks));
        check(host);
      });
    };
    on("two by two in a tilted box", split_domain(tilted, 2.1, {0, 0.45, 1}, {0, 0.6, 1}), {{0, 0, 0}, {1, 1, 1}});
    on("a thin slab and an empty rank", split_domain(walled, 2.1, {0, 0.3, 0.35, 0.7, 1}), {{0, 0, 0}, {0.69, 1, 1}});
  }

  bool holds(int rank, const ToyAtom& atom) const { return is_in_halo(domain_, rank, atom.position); }

  /// Every rank gives each atom that it holds a partial value, and the owner must end with their sum.
  template <typename Number>
  void expect_sums_to_return(ToyHost& host, Halo::Sums sums) {
    const int rank = host.context.ranks().rank();
    const int total = host.system.atoms().total();
    const std::vector<int> ids = sums.order == Halo::Order::host ? host.ids() : host.packed_ids();
    const auto share = [](int of_rank, int id, int column) { return (of_rank + 1) * 1000 * id - column - 1; };
    std::vector<Number> rows(total * sums.columns);
    std::vector<Number> expected(rows.size());
    for (int i = 0; i < total; ++i) {
      for (int column = 0; column < sums.columns; ++column) {
        const int place = sums.format == Halo::Format::fixed_point ? column * total + i : i * sums.columns + column;
        rows[place] = share(rank, ids[i], column);
        for (int other = 0; other < host.context.ranks().size() && i < host.system.atoms().owned(); ++other)
          expected[place] += holds(other, all_.at(ids[i] - 1)) ? share(other, ids[i], column) : 0;
      }
    }
    Buffer buffer;
    host.context.device().assign(buffer, rows);
    host.system.packed().halo()->return_sums(buffer, sums);
    EXPECT_EQ(host.context.device().read<Number>(buffer, rows.size()), expected);
  }

  Domain domain_;
  std::vector<ToyAtom> all_;
};

TEST_P(HaloOfThreads, HoldsEachAtomInReachOnceAndNoOther) {
  on_every_layout([&](ToyHost& host) {
    const int rank = host.context.ranks().rank();
    std::vector<int> expected;
    for (const ToyAtom& atom : all_) {
      if (owner_of(domain_, atom.position) != rank && holds(rank, atom)) expected.push_back(atom.id);
    }
    std::vector<int> remote = host.ids();
    remote.erase(remote.begin(), remote.begin() + host.system.atoms().owned());
    std::sort(remote.begin(), remote.end());
    EXPECT_FALSE(expected.empty());
    EXPECT_EQ(remote, expected);
  });
}

TEST_P(HaloOfThreads, FollowsAtomsThatMoveBetweenSorts) {
  on_every_layout([&](ToyHost& host) {
    const std::vector<int> ids = host.packed_ids();
    for (int step = 1; step <= 2; ++step) {
      host.system.run(0, [](Task& task) { ops::drift(task, 0.1); });
      const auto found =
          host.context.device().read<Vec3>(host.system.packed().positions(), host.system.atoms().total());
      for (std::size_t i = 0; i < found.size(); ++i) {
        const ToyAtom& atom = all_.at(ids[i] - 1);
        ASSERT_LT(distance_between(found[i], plus_times(atom.position, 0.1 * step, atom.velocity)), 1e-13) << atom.id;
      }
    }
  });
}

TEST_P(HaloOfThreads, ReturnsSumsToTheirOwnersAndClearsTheCopies) {
  on_every_layout([&](ToyHost& host) {
    expect_sums_to_return<double>(host, {3, Halo::Order::device});
    expect_sums_to_return<double>(host, {7, Halo::Order::host});
    expect_sums_to_return<std::int64_t>(host, {3, Halo::Order::device, Halo::Format::fixed_point});
  });
}

MDACCEL_INSTANTIATE(HaloOfThreads, Precision::mixed, Precision::full);

}  // namespace
}  // namespace mdaccel::test
