// Random forces must not come a second time. The atoms here stay at rest, so that the forces are noise alone.
#include <numeric>

#include "tests/support/lammps_instance.h"

namespace mdaccel::test {
namespace {

constexpr const char* resting_beads = R"(
  lattice fcc 3.0
  region box block 0 4 0 4 0 4
  create_box 1 box
  create_atoms 1 box
  mass 1 1.0
  comm_modify vel yes
  group nobody empty
  fix move nobody nve
  thermo_style custom step
)";

const std::string dpd_noise = "pair_style dpd 1.0 1.0 34387\npair_coeff * * 0 4.5\n";
const std::string thermostat_noise = "pair_style dpd/tstat 1.0 1.0 1.0 34387\npair_coeff * * 4.5\n";
const std::string bath_noise = "pair_style dpd 0.0 1.0 1\npair_coeff * * 0 0\nfix bath all langevin 1 1 1 34387\n";
// Too little to change who meets whom.
const std::string nudge = "displace_atoms all random 0.01 0.01 0.01 5\n";

class FreshNoise : public OnTarget {
 protected:
  /// Of the forces before and after the commands.
  static double correlation_across(Lammps& lammps, const std::string& commands) {
    const std::vector<double> before = lammps.per_atom("f");
    lammps.run(commands);
    return correlation(before, lammps.per_atom("f"));
  }

  static double correlation(const std::vector<double>& a, const std::vector<double>& b) {
    const auto dot = [](const auto& u, const auto& v) {
      return std::inner_product(u.begin(), u.end(), v.begin(), 0.0);
    };
    return dot(a, b) / std::sqrt(dot(a, a) * dot(b, b));
  }

  // Five standard deviations, for 768 numbers.
  static constexpr double chance = 0.2;
};

TEST_P(FreshNoise, ComesWhenTheStepIsSetBackOrStandsStill) {
  const TemporaryFolder folder;
  const std::string frame = folder.path() / "frame";
  const std::string write_frame = "write_dump all atom " + frame;
  for (const std::string& noise : {dpd_noise, thermostat_noise, bath_noise}) {
    for (const char* package : {"", "neigh no"}) {
      Lammps lammps(GetParam(), package);
      lammps.run(resting_beads + noise);
      lammps.run(write_frame);
      for (const std::string& commands :
           {std::string("reset_timestep 0\nrun 3"), std::string("reset_timestep 0\nrun 1 pre no post no"),
            std::string("run 0"), "rerun " + frame + " dump x y z"}) {
        lammps.run(commands);
        for (int round = 0; round < 2; ++round)
          EXPECT_NEAR(correlation_across(lammps, commands), 0, chance) << noise << commands << " " << package;
      }
    }
  }
}

TEST_P(FreshNoise, ComesForEachEvaluationOfAMinimizer) {
  for (const char* package : {"", "neigh no"}) {
    Lammps lammps(GetParam(), package);
    lammps.run(resting_beads + dpd_noise + R"(
      min_style fire
      min_modify dmax 1e-6
      minimize 0 0 1 10)");
    EXPECT_NEAR(correlation_across(lammps, "reset_timestep 0\nminimize 0 0 1 10"), 0, chance) << package;
    // FIRE evaluates twice in its first step, and the velocities point along the first forces.
    EXPECT_NEAR(correlation(lammps.per_atom("v"), lammps.per_atom("f")), 0, chance) << package;
  }
}

// As on the CPU, the same seed gives the same forces only if the atoms are where they were.
TEST_P(FreshNoise, ComesWithTheSameSeedOnceTheAtomsHaveMoved) {
  for (const std::string& noise : {dpd_noise, bath_noise}) {
    const std::string again = noise + "reset_timestep 0\nrun 3\n";
    Lammps lammps(GetParam());
    lammps.run(resting_beads + again);
    EXPECT_NEAR(correlation_across(lammps, again), 1, GetParam().tolerance()) << noise;
    EXPECT_NEAR(correlation_across(lammps, nudge + again), 0, chance) << noise;
  }
}

TEST_P(FreshNoise, KeepsAFluidWarmOverManyShortRuns) {
  Lammps lammps(GetParam());
  lammps.run(resting_beads + dpd_noise + R"(
    pair_coeff * * 25 4.5
    velocity all create 1 1
    timestep 0.01
    thermo_style custom step temp
    unfix move
    fix move all nve)");
  double sum = 0;
  for (int round = 0; round < 80; ++round) {
    lammps.run("reset_timestep 0\nrun 10 post no");
    if (round >= 40) sum += lammps.thermo("temp");
  }
  EXPECT_NEAR(sum / 40, 1, 0.1);
  EXPECT_NEAR(lammps.evaluate("vcm(all,x)"), 0, GetParam().tolerance());
}

MDACCEL_INSTANTIATE(FreshNoise, Precision::mixed);

}  // namespace
}  // namespace mdaccel::test
