// Regions on the device, as tests and as walls, against the CPU's. MDACCEL_TEST_SEEDS=first:last draws other ones.
#include <cstdio>

#include "lammps/core/host/host.h"
#include "tests/support/random_region.h"
#include "tests/support/seeds.h"
#include "tests/support/steps_ahead.h"

namespace mdaccel::test {
namespace {

using testing::HasSubstr;

// The atoms neither move nor feel each other, so each run compares the fix's forces alone.
std::string still_lattice(int dimension, const std::string& density) {
  return "clear\natom_modify map yes\ndimension " + std::to_string(dimension) +
         (dimension == 2 ? "\nlattice sq " : "\nlattice sc ") + density + "\nregion box block 0 8 0 8 " +
         (dimension == 2 ? "-0.5 0.5" : "0 8") + R"(
    create_box 1 box
    create_atoms 1 box
    mass 1 1
    pair_style lj/cut 0.8
    pair_coeff * * 0 1e-3
  )";
}

class Regions : public StepsAhead {
 protected:
  /// Calls `check` with each seed's region, once that exists on both sides.
  template <typename Check>
  void for_each_region(RandomRegion::Use use, int dimension, unsigned count, const Check& check) {
    const auto [first, last] = seeds_to_try(1, count);
    for (unsigned seed = first; seed <= last && !HasFailure(); ++seed) {
      const RandomRegion region(seed, use, dimension);
      SCOPED_TRACE("seed " + std::to_string(seed) + "\n" + region.commands);
      both(region.commands);
      check();
      both(region.deletions);
    }
  }

  /// Checks that setforce marks the very atoms that it does on the CPU, and returns how many those are.
  long expect_same_matches() {
    both("fix mark all setforce 1 0 0 region zone\nrun 2 post no");
    const std::vector<double> marks = cpu_.per_atom("f");
    EXPECT_TRUE(device_.per_atom("f") == marks);
    both("unfix mark");
    return std::count(marks.begin(), marks.end(), 1.0);
  }

  void expect_same_wall() {
    both("group held region zone\nfix wall held wall/region zone harmonic 1 1 1.3\nrun 1 post no");
    const std::vector<double> expected = cpu_.per_atom("f");
    const std::vector<double> found = device_.per_atom("f");
    // This force stays finite at the surface, where floats leave little of its direction.
    const double limit = GetParam().precision == Precision::single ? 1e-2 : 1e-10;
    for (std::size_t k = 0; k < expected.size() && !HasFailure(); ++k)
      EXPECT_NEAR(found[k], expected[k], limit) << "atom " << k / 3 + 1 << ", axis " << k % 3;
    const double energy = cpu_.evaluate("f_wall");
    EXPECT_NEAR(device_.evaluate("f_wall"), energy, GetParam().tolerance() * (1 + energy));
    walls_that_acted_ += energy > 0;
    both("unfix wall\ngroup held delete");
  }

  int walls_that_acted_ = 0;
};
using RandomRegionWalls = Regions;

TEST_P(Regions, RandomOnesMatchTheCpusAtomsAlsoOnTheirSurfaces) {
  for (const int dimension : {3, 2}) {
    // With the first density, a site is exactly on a surface. With the second, it is there up to rounding.
    for (const char* density : {"1", "0.8442"}) {
      both(still_lattice(dimension, density) + RandomRegion::variables("0.5*(step%3)", "PI/2*(step%5)"));
      int divided = 0;
      for_each_region(RandomRegion::Use::tests, dimension, dimension == 3 ? 50 : 15, [&] {
        const long matches = expect_same_matches();
        divided += matches > 0 && matches < cpu_.thermo("atoms");
      });
      EXPECT_GT(divided, 5);
    }
  }
  EXPECT_THAT(device_.log(), testing::Not(HasSubstr("on host: fix")));
}

TEST_P(RandomRegionWalls, PushLikeTheCpus) {
  for (const int dimension : {3, 2}) {
    both(still_lattice(dimension, "1") + RandomRegion::variables("0.5", "0.7") + "create_atoms 1 random 200 17 NULL");
    for_each_region(RandomRegion::Use::walls, dimension, dimension == 3 ? 100 : 30, [&] { expect_same_wall(); });
  }
  EXPECT_GT(walls_that_acted_, 60);
  EXPECT_THAT(device_.log(), HasSubstr("on device: pair lj/cut, fix wall/region"));
  EXPECT_THAT(device_.log(), testing::Not(HasSubstr("INF in region")));
}

TEST_P(Regions, NestToAnyDepth) {
  both(still_lattice(3, "1") + "region level0 sphere 4 4 4 1");
  for (int level = 1; level <= 100; ++level) {
    const std::string ball = "ball" + std::to_string(level);
    both(fmt::format("region {} sphere {} {} {} 2 side {}", ball, level % 8, level % 7, level % 5,
                     level % 2 == 1 ? "in" : "out"));
    both(fmt::format("region {} {} 2 level{} {}", level == 100 ? "zone" : "level" + std::to_string(level),
                     level % 2 == 1 ? "union" : "intersect", level - 1, ball));
  }
  EXPECT_GT(expect_same_matches(), 20);
  EXPECT_THAT(device_.log(), HasSubstr("on device: pair lj/cut, fix setforce"));
}

TEST_P(Regions, OneThatUnfoldsToAHugeTreeStaysOnTheHost) {
  both(still_lattice(3, "1") + "region level0 block 0 6 0 8 0 8");
  for (int level = 1; level <= 12; ++level)
    both(fmt::format("region level{0} union 2 level{1} level{1}", level, level - 1));
  both("region zone union 2 level12 level0");
  EXPECT_EQ(expect_same_matches(), 7 * 64);
  EXPECT_THAT(device_.log(), HasSubstr("on host: fix setforce"));
}

const std::string changing_regions = R"input(
  variable angle equal 20*time
  variable radius equal 1+0.01*step
  variable top equal 4
  region funnel cone x 2 2 0.5 v_radius 0.5 v_top rotate v_angle 2 2 2 0 1 1
  region egg ellipsoid 3 3 3 1 v_radius 2 move v_radius NULL NULL side out
  region zone intersect 2 funnel egg
)input";
const std::string push_in_zone = "fix 1 all nve\nfix push all addforce 3 -2 1 region zone\n";

TEST_P(Regions, OneThatChangesWithTheTimeAloneLeavesTheHostAhead) {
  expect_same_run(fluid + changing_regions + push_in_zone, "f_push[1]");
  expect_host_was_ahead();
  EXPECT_EQ(steps_with_copies(), 1);
}

TEST_P(Regions, OneThatChangesSeesTheTimeOfFixDtReset) {
  expect_same_run(fluid + changing_regions + push_in_zone + "fix dt all dt/reset 1 NULL NULL 0.02", "time f_push[1]");
}

TEST_P(Regions, OneThatWasMadeWithoutTheSuffixIsTestedToo) {
  device_.run(std::string(fluid) + "suffix off\n" + changing_regions + "suffix on");
  cpu_.run(fluid + changing_regions);
  expect_same_run(push_in_zone, "f_push[1]");
  EXPECT_THAT(device_.log(), HasSubstr("on device: pair lj/cut, fix nve, fix addforce"));
  EXPECT_EQ(steps_with_copies(), 1);
}

TEST_P(Regions, AStaticOneIsUploadedOnce) {
  device_.run(still_lattice(3, "1") +
              "region zone ellipsoid 4 4 4 1 2 3\nfix mark all setforce 1 0 0 region zone\nrun 2");
  const auto uploads_of = [&](const std::string& run) {
    const long before = device_.last_numbers("so far (\\d+) bytes to the device").at(0);
    device_.run(run);
    return device_.last_numbers("so far (\\d+) bytes to the device").at(0) - before;
  };
  const long of_short_run = uploads_of("run 2");
  EXPECT_EQ(uploads_of("run 100"), of_short_run);
}

MDACCEL_INSTANTIATE(RandomRegionWalls, Precision::full, Precision::single);
MDACCEL_INSTANTIATE(Regions, Precision::full);

}  // namespace
}  // namespace mdaccel::test
