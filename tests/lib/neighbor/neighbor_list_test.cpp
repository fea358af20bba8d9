// Neighbor lists, read back from the device, against a search through every pair and image.
#include <set>

#include "tests/support/thread_ranks.h"
#include "tests/support/toy_host.h"

namespace mdaccel::test {
namespace {

// The packed atoms that each atom lists; see kernels/neighbor/list_layout.h.
std::vector<std::vector<int>> read_list(ToyHost& host, const NeighborList& list) {
  geryon::Device& device = host.context.device();
  const int per_atom = list.threads_per_atom();
  const int threads = static_cast<int>(list.threads());
  const int per_piece = list.piece_threads() > 0 ? list.piece_threads() : std::max(threads, 1);
  std::vector<std::vector<std::array<int, ENTRIES_PER_WORD>>> pieces;
  for (int first = 0; first < threads; first += per_piece) {
    const int tiles = (std::min(per_piece, threads - first) + LIST_TILE - 1) / LIST_TILE;
    pieces.push_back(
        device.read<std::array<int, ENTRIES_PER_WORD>>(list.words(first / per_piece), tiles * LIST_TILE * list.rows()));
  }
  const std::vector<int> counts = device.read<int>(list.counts(), host.system.atoms().owned());
  std::vector<std::vector<int>> packed(counts.size());
  for (int i = 0; i < static_cast<int>(counts.size()); ++i) {
    for (int entry = 0; entry < counts[i]; ++entry) {
      const int word = entry / ENTRIES_PER_WORD;
      const int thread = i * per_atom + word % per_atom;
      const int place = thread % per_piece;
      const int row = place / LIST_TILE * list.rows() + word / per_atom;
      const int neighbor =
          pieces.at(thread / per_piece).at(row * LIST_TILE + place % LIST_TILE)[entry % ENTRIES_PER_WORD];
      // An atom's own index is padding, which a list that warps have built may hold anywhere.
      if (neighbor != i) packed[i].push_back(neighbor);
    }
  }
  return packed;
}

// From a box to those around it that hold neighbors.
std::vector<Vec3> shifts_in_reach(const Domain& domain) {
  std::array<int, 3> most{};
  for (int axis = 0; axis < 3; ++axis) {
    Vec3 one_period{};
    one_period[axis] = 1;
    const double boxes = domain.cutoff * distance_between(kvector_of(domain.box, one_period), {});
    most[axis] = domain.box.periodic[axis] ? static_cast<int>(std::ceil(boxes)) : 0;
  }
  std::vector<Vec3> shifts;
  for (int a = -most[0]; a <= most[0]; ++a) {
    for (int b = -most[1]; b <= most[1]; ++b) {
      for (int c = -most[2]; c <= most[2]; ++c) shifts.push_back(along_edges(domain.box, {1.0 * a, 1.0 * b, 1.0 * c}));
    }
  }
  return shifts;
}

class ListsAgainstAllPairs : public OnTarget {
 protected:
  void expect_every_neighbor(ToyHost& host, const std::vector<ToyAtom>& all) {
    NeighborList list(host.context, host.system.atoms(), host.system.packed());
    list.set_rules(rules_);
    list.build();
    const std::vector<int> ids = host.packed_ids();
    const std::vector<Vec3> shifts = shifts_in_reach(host.system.packed().domain());
    const std::vector<std::vector<int>> listed = read_list(host, list);
    for (std::size_t i = 0; i < listed.size(); ++i) {
      const ToyAtom& center = all.at(ids[i] - 1);
      ASSERT_EQ(std::set<int>(listed[i].begin(), listed[i].end()).size(), listed[i].size()) << center.id;
      // An ID appears once for the atom and for each periodic ghost. Rounding decides on a pair that is at the cutoff.
      std::multiset<int> found;
      std::multiset<int> required;
      std::multiset<int> allowed;
      for (const int neighbor : listed[i]) found.insert(ids.at(neighbor));
      for (const ToyAtom& other : all) {
        if (!rules_.exclusions.empty() && (center.groups & other.groups & 2) != 0) continue;
        const double cutoff = rules_.cutoffs[2 * (center.type - 1) + other.type - 1];
        const Vec3 apart = plus_times(center.position, -1, other.position);
        for (const Vec3& shift : shifts) {
          const double distance = distance_between(apart, shift);
          if (distance > 0 && distance < cutoff * (1 - 1e-6)) required.insert(other.id);
          if (distance > 0 && distance < cutoff * (1 + 1e-6)) allowed.insert(other.id);
        }
      }
      ASSERT_TRUE(std::includes(found.begin(), found.end(), required.begin(), required.end())) << center.id;
      ASSERT_TRUE(std::includes(allowed.begin(), allowed.end(), found.begin(), found.end())) << center.id;
      longest_ = std::max(longest_, found.size());
    }
  }

  static Tuning with_threads(int per_atom) {
    Tuning tuning;
    tuning.threads_per_atom = per_atom;
    return tuning;
  }

  static constexpr double reach = 2.8;
  ListRules rules_{{reach, reach, reach, reach}, {}, {}, {}};
  std::size_t longest_ = 0;
};

TEST_P(ListsAgainstAllPairs, EachPairOfTypesHasItsCutoffAndGroupsAreLeftOut) {
  const Box box{{-700, 1, 2}, {-691, 9, 9}, 3, -2, 1.5};
  const std::vector<ToyAtom> all = random_atoms(301, box);
  rules_.cutoffs = {reach, 1.9, 1.9, 0};
  rules_.exclusions = {{EXCLUDE_GROUP_PAIR, 2, 2}};
  ToyHost host(GetParam(), {box, 3, std::nullopt, reach}, all, std::make_unique<Communicator>(), with_threads(4));
  expect_every_neighbor(host, all);
  EXPECT_GT(longest_, 16U);
}

TEST_P(ListsAgainstAllPairs, ADenseBoxShorterThanTheCutoffListsManyImagesOfEachAtom) {
  const Box box{{0, 0, 0}, {1.3, 2.5, 6}};
  const std::vector<ToyAtom> all = random_atoms(70, box);
  ToyHost host(GetParam(), {box, 3, std::nullopt, reach}, all);
  expect_every_neighbor(host, all);
  // On NVIDIA's devices, warps build such lists.
  EXPECT_GT(longest_, 256U);
}

TEST_P(ListsAgainstAllPairs, DistantBinsOfAVacuumShareStorageButNoNeighbors) {
  const Box box{{0, 0, 0}, {400, 400, 400}, 0, 0, 0, {true, false, true}};
  std::vector<ToyAtom> all = random_atoms(200, box);
  // One droplet lies across two faces, and the other atoms are nearly all alone.
  for (ToyAtom& atom : all) {
    if (atom.type == 2) continue;
    for (int axis = 0; axis < 3; ++axis) atom.position[axis] = std::fmod(400 + 3 * atom.velocity[axis], 400);
  }
  ToyHost host(GetParam(), {box, 3, std::nullopt, reach}, all, std::make_unique<Communicator>(), with_threads(1));
  EXPECT_TRUE(host.system.packed().bins().grid().is_folded());
  expect_every_neighbor(host, all);
  EXPECT_GT(longest_, 10U);
}

TEST_P(ListsAgainstAllPairs, AFewLargeAtomsAreFoundThroughCells) {
  const Box box{{-2, 1, 2}, {7, 8, 8}, 2, -1, 1.5};
  std::vector<ToyAtom> all = random_atoms(900, box);
  for (ToyAtom& atom : all) atom.type = atom.id % 60 == 0 ? 2 : 1;
  rules_.cutoffs = {0.6, 1.7, 1.7, reach};
  ToyHost host(GetParam(), {box, 3, std::nullopt, reach}, all);
  NeighborList list(host.context, host.system.atoms(), host.system.packed());
  list.set_rules(rules_);
  EXPECT_EQ(list.small_cutoff(), 0.6);
  expect_every_neighbor(host, all);
  EXPECT_GT(longest_, 40U);
}

TEST_P(ListsAgainstAllPairs, NeighborsOnOtherRanksAreListedToo) {
  const Box box{{-3, 1, 2}, {11, 9, 8}, 3, -2, 1.5};
  // The last rank has no atoms.
  const std::vector<ToyAtom> all = random_atoms(200, box, {{0, 0, 0}, {0.89, 1, 1}});
  ThreadRank::run(3, [&](std::unique_ptr<Communicator> ranks) {
    ToyHost host(GetParam(), split_domain(box, reach, {0, 0.4, 0.9, 1}), all, std::move(ranks));
    expect_every_neighbor(host, all);
  });
  EXPECT_GT(longest_, 20U);
}

TEST_P(ListsAgainstAllPairs, ABuildOutOfOrderIsCaught) {
  const Box box{{0, 0, 0}, {7, 7, 7}};
  ToyHost host(GetParam(), {box, 3, std::nullopt, reach}, random_atoms(20, box));
  NeighborList list(host.context, host.system.atoms(), host.system.packed());
  EXPECT_THAT([&] { list.build(); }, fails_saying("after its rules are set"));
  list.set_rules(rules_);
  host.system.atoms().positions.on_host(Access::modify);
  EXPECT_THAT([&] { list.build(); }, fails_saying("before they move"));
}

MDACCEL_INSTANTIATE(ListsAgainstAllPairs, Precision::mixed, Precision::full);

}  // namespace
}  // namespace mdaccel::test
