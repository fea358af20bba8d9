#include "tests/support/beside_cpu.h"

namespace mdaccel::test {
namespace {

using namespace std::string_literals;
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

  /// From `words` on.
  static std::string last_line(Lammps& lammps, const std::string& words) {
    const std::string log = lammps.log();
    const std::size_t start = log.rfind(words);
    return start == std::string::npos ? "" : log.substr(start, log.find('\n', start) - start);
  }

  void minimize_on_the_device(const std::string& commands, const std::string& style) {
    both("clear\n"s + copper_with_vacancies + commands);
    EXPECT_EQ(last_line(device_, "on device:"), "on device: pair eam, minimize " + style);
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
  const std::string fire = "min_style fire\ntimestep 0.01\nmin_modify delaystep 2 ";
  const double tolerance = GetParam().precision == Precision::full ? 1e-9 : 1e-4;
  std::vector<std::vector<double>> earlier_forces;
  for (const std::string& settings :
       {"min_modify line quadratic"s, "min_modify line backtrack"s, "min_modify dmax 0.05"s, fire, fire + "delaystep 5",
        fire + "halfstepback no", fire + "integrator verlet", fire + "integrator leapfrog",
        fire + "integrator eulerexplicit"}) {
    SCOPED_TRACE(settings);
    const bool is_fire = settings.rfind(fire, 0) == 0;
    minimize_on_the_device(settings + "\nminimize 0 0 " + (is_fire ? "16" : "8") + " 1000", is_fire ? "fire" : "cg");
    // Forces show how far the descent has come. Positions are mostly the lattice.
    const std::vector<double> forces = cpu_.per_atom("f");
    EXPECT_LT(relative_error(device_.per_atom("f"), forces), tolerance);
    EXPECT_LT(relative_error(device_.per_atom("x"), cpu_.per_atom("x")), tolerance / 100);
    EXPECT_NEAR(device_.thermo("pe") / cpu_.thermo("pe"), 1, tolerance / 100);
    EXPECT_EQ(device_.last_numbers("force evaluations = (\\d+) (\\d+)"),
              cpu_.last_numbers("force evaluations = (\\d+) (\\d+)"));
    for (const std::vector<double>& other : earlier_forces)
      EXPECT_GT(relative_error(other, forces), 100 * tolerance) << "this variant could be ignored unnoticed";
    earlier_forces.push_back(forces);
  }
}

TEST_P(Minimize, StopsForTheCpusReason) {
  for (const auto& [limits, reason] :
       {std::pair{"1e-4 0 100 1000", "energy tolerance"}, std::pair{"0 0.5 100 1000", "force tolerance"},
        std::pair{"0 0 100 7", "max force evaluations"}, std::pair{"0 0 3 1000", "max iterations"}}) {
    SCOPED_TRACE(limits);
    minimize_on_the_device("min_modify norm inf\nminimize "s + limits, "cg");
    for (Lammps* lammps : {&cpu_, &device_})
      EXPECT_EQ(last_line(*lammps, "Stopping criterion"), "Stopping criterion = "s + reason);
    EXPECT_EQ(device_.thermo("step"), cpu_.thermo("step"));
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
