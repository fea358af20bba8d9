#include "tests/support/beside_cpu.h"

namespace mdaccel::test {
namespace {

using testing::HasSubstr;

constexpr const char* copper_with_vacancies = R"(
  units metal
  lattice fcc 3.615
  region box block 0 4 0 4 0 4
  create_box 1 box
  create_atoms 1 box
  group gone id 3 50 120
  delete_atoms group gone
  displace_atoms all random 0.3 0.3 0.3 17 units box
  pair_style eam
  pair_coeff * * Cu_u3.eam
  neighbor 0.4 bin
  thermo 4
)";

class Minimize : public BesideCpu {
 protected:
  void expect_the_cpus_minimum(const std::string& commands) {
    both(std::string("clear\n") + copper_with_vacancies + commands + "\nminimize 0 1e-6 2000 20000");
    EXPECT_NEAR(device_.evaluate("pe/atoms"), cpu_.evaluate("pe/atoms"), 1e-9) << commands;
    EXPECT_LT(device_.thermo("fnorm"), 1e-5) << commands;
  }
};

TEST_P(Minimize, ConjugateGradientsAndFireReachTheCpusMinimum) {
  for (const char* style : {"cg", "fire"}) {
    expect_the_cpus_minimum(std::string("min_style ") + style);
    EXPECT_THAT(device_.log(), HasSubstr(std::string("on device: pair eam, minimize ") + style));
    EXPECT_LE(steps_with_copies(), 2);
  }
}

TEST_P(Minimize, AMinimizerOnTheHostDoesNotStall) {
  both(std::string(copper_with_vacancies) +
       "minimize 0 0.1 100 1000\nfix relax all box/relax iso 0 vmax 0.01\nminimize 0 1e-8 2000 20000");
  EXPECT_NEAR(device_.evaluate("pe/atoms"), cpu_.evaluate("pe/atoms"), 1e-9);
  EXPECT_THAT(device_.log(), HasSubstr("atoms stay on the host because fix box/relax"));
}

TEST_P(Minimize, EveryVariantTakesTheCpusFirstSteps) {
  for (const char* settings :
       {"min_modify line quadratic", "min_modify line backtrack dmax 0.05", "min_style fire\ntimestep 0.01",
        "min_style fire\nmin_modify integrator verlet halfstepback no delaystep 2",
        "min_style fire\nmin_modify integrator leapfrog", "min_style fire\nmin_modify integrator eulerexplicit"}) {
    SCOPED_TRACE(settings);
    both(std::string("clear\n") + copper_with_vacancies + settings + "\nminimize 0 0 8 1000");
    EXPECT_LT(relative_error(device_.per_atom("x"), cpu_.per_atom("x")), drift_tolerance());
    expect_same_value("pe");
    expect_same_value("fnorm");
    EXPECT_EQ(device_.last_numbers("force evaluations = (\\d+) (\\d+)"),
              cpu_.last_numbers("force evaluations = (\\d+) (\\d+)"));
  }
}

TEST_P(Minimize, StopsForTheCpusReason) {
  for (const char* limits : {"1e-4 0 100 1000", "0 0.5 100 1000", "0 0 100 7"}) {
    both(std::string("clear\n") + copper_with_vacancies + "min_modify norm inf\nminimize " + limits);
    EXPECT_EQ(device_.thermo("step"), cpu_.thermo("step")) << limits;
  }
}

TEST_P(Minimize, FixesAndOutputOnEitherSideTakePart) {
  const TemporaryFolder folder;
  expect_the_cpus_minimum(R"(
    atom_modify sort 1 2.0
    group pinned id 1:20
    fix pin pinned setforce 0 0 0
    fix poke all indent 0.5 sphere 7 7 7 3 units box
    fix_modify poke energy yes
    compute near all coord/atom cutoff 3.0
    dump film all custom 5 /dev/null id c_near
    restart 7 )" + (folder.path() / "state").string());
  EXPECT_THAT(device_.log(), HasSubstr("on device: pair eam, fix setforce, minimize cg"));
}

MDACCEL_INSTANTIATE(Minimize, Precision::mixed, Precision::full);

}  // namespace
}  // namespace mdaccel::test
