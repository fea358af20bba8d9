// What the conformance cases cannot check of rigid bodies: noise, waits, and the reasons to stay on the host.
#include "tests/support/estimate.h"
#include "tests/support/fixes_ahead.h"

namespace mdaccel::test {
namespace {

using testing::HasSubstr;

std::string stiff_chains() {
  return part("chains") + R"(
    pair_style lj/cut 1.12246
    pair_coeff * * 0.5 1.0
    pair_modify shift yes
    comm_modify cutoff 4.0
    neigh_modify exclude molecule/intra all
  )";
}

using RigidBodies = FixesAhead;

TEST_P(RigidBodies, LetTheHostRunAhead) {
  for (const char* style : {"rigid molecule", "rigid/nvt/small molecule temp 2 2 0.3",
                            "rigid/npt/small molecule temp 2 2 0.3 aniso 1 1 2"}) {
    expect_resident_run(stiff_chains() + "fix 1 all " + style, "f_1");
    expect_host_was_ahead();
  }
}

TEST_P(RigidBodies, AreCarriedByABarostatOnTheDevice) {
  const std::string input = stiff_chains() + R"(
    group stiff molecule 1:72:2
    group others molecule 2:20:2
    group soft subtract all stiff others
    fix 2 stiff rigid molecule
    fix 3 others rigid/nve/small molecule
    fix 1 soft npt temp 2 2 0.3 aniso 1 1 1 dilate all
  )";
  expect_resident_run(input, "f_2 f_2[1][1] f_2[30][6]", "run 60\nrun 60 pre no");
  // The host measures a pressure that leaves a term out.
  expect_resident_run(input + "compute part all pressure 1_temp ke pair fix\nfix_modify 1 press part", "f_2");
}

TEST_P(RigidBodies, KeepABarostatOnTheHostIfTheyAreThere) {
  both(stiff_chains() + "group stiff molecule 1:72:2\ngroup soft subtract all stiff");
  cpu_.run("fix 2 stiff rigid molecule");
  device_.run("suffix off\nfix 2 stiff rigid molecule\nsuffix on");
  both("fix 1 soft npt temp 2 2 0.3 iso 1 1 1 dilate all\nrun 20");
  EXPECT_THAT(device_.log(), testing::ContainsRegex("on host: [^\n]*fix npt"));
  expect_same_atoms();
}

TEST_P(RigidBodies, RunOnTheHostWhereTheDeviceCannotFollow) {
  const std::map<std::string, std::string> reasons{
      {"rigid/nvt molecule temp 2 2 0.3 tparam 33 1 3", "a chain of more than 32 links"},
      {"rigid/small molecule\ncompute s all centroid/stress/atom NULL fix", "the centroid stress of a body"}};
  for (const auto& [fix, reason] : reasons) {
    both("clear\n" + stiff_chains() + "fix 1 all " + fix + "\nrun 10");
    EXPECT_THAT(device_.log(), HasSubstr(reason));
    expect_same_atoms();
  }
}

// Each block is many damping times long, so the blocks are independent.
std::array<Estimate, 2> energies_of_translation_and_rotation(Lammps& lammps, const std::string& style) {
  lammps.run("clear\n" + stiff_chains() + "fix 1 all " + style + R"( molecule langevin 1.2 1.2 0.05 77
    compute shift all ke/rigid 1
    compute turn all erotate/rigid 1
    run 100 post no
    fix means all ave/time 10 10 100 c_shift c_turn)");
  std::array<std::vector<double>, 2> samples;
  for (int block = 0; block < 12; ++block) {
    lammps.run("run 100 pre " + std::string(block == 0 ? "yes" : "no") + " post no");
    samples[0].push_back(lammps.evaluate("f_means[1]"));
    samples[1].push_back(lammps.evaluate("f_means[2]"));
  }
  return {estimate(samples[0]), estimate(samples[1])};
}

TEST_P(RigidBodies, HaveTheCpusTemperaturesInALangevinBath) {
  for (const std::string style : {"rigid", "rigid/nve/small"}) {
    const auto expected = energies_of_translation_and_rotation(cpu_, style);
    const auto found = energies_of_translation_and_rotation(device_, style);
    EXPECT_THAT(device_.log(), testing::ContainsRegex("on device: [^\n]*fix " + style + "[,\n]"));
    for (int k = 0; k < 2; ++k) {
      const double error = std::hypot(found[k].error, expected[k].error);
      EXPECT_NEAR(found[k].mean, expected[k].mean, 3 * error) << style << ", energy " << k;
      EXPECT_LT(error, 0.03 * expected[k].mean) << "the runs are too short to tell";
    }
  }
}

MDACCEL_INSTANTIATE(RigidBodies, Precision::full);

}  // namespace
}  // namespace mdaccel::test
