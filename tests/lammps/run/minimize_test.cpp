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
    suffix off
    fix poke all indent 0.5 sphere 7 7 7 3 units box
    fix_modify poke energy yes
    compute near all coord/atom cutoff 3.0
    dump film all custom 5 /dev/null id c_near
    restart 7 )" + (folder.path() / "state").string());
  EXPECT_THAT(device_.log(), HasSubstr("on device: pair eam, fix setforce, minimize cg"));
}

TEST_P(Minimize, AnIndenterAndASpringAddTheirEnergies) {
  expect_the_cpus_minimum(R"(
    group pinned id 1:20
    fix poke all indent 0.5 sphere 7 7 7 3 units box
    fix pull pinned spring tether 2 8 NULL NULL 0
    fix_modify poke energy yes
    fix_modify pull energy yes)");
  EXPECT_THAT(device_.log(), HasSubstr("on device: pair eam, fix indent, fix spring, minimize cg"));
}

MDACCEL_INSTANTIATE(Minimize, Precision::mixed, Precision::full);

class MinimizeAhead : public Minimize {
 protected:
  /// Returns the number of waits.
  long expect_the_cpus_course(const std::string& commands) {
    SCOPED_TRACE(commands);
    both("clear\n"s + copper_with_vacancies + commands);
    for (const char* words : {"Stopping criterion", "Iterations, force", "Neighbor list builds", "Dangerous builds"})
      EXPECT_EQ(last_line(device_, words), last_line(cpu_, words));
    EXPECT_EQ(device_.thermo("step"), cpu_.thermo("step"));
    EXPECT_NEAR(device_.thermo("pe") / cpu_.thermo("pe"), 1, 1e-11);
    EXPECT_LT(relative_error(device_.per_atom("x"), cpu_.per_atom("x")), 1e-8);
    return device_.last_numbers("the host waited (\\d+) times").at(0);
  }
};

TEST_P(MinimizeAhead, WaitsFarLessOftenThanItIterates) {
  // Short moves make for many iterations.
  for (const char* method : {"min_modify dmax 0.001", "min_style fire\ntimestep 0.0001"}) {
    const long waits = expect_the_cpus_course(method + "\nthermo 0\nneighbor 0.6 bin\nminimize 0 0 300 10000"s);
    EXPECT_EQ(device_.thermo("step"), 300);
    EXPECT_LT(waits, 75) << method;
  }
}

TEST_P(MinimizeAhead, PausesForOutputRebuildsAndStopsAsTheCpuDoes) {
  const TemporaryFolder folder;
  const std::string thin_skin = "neighbor 0.05 bin\nthermo 7\n";
  const std::string restarts = "restart 9 " + (folder.path() / "state").string();
  expect_the_cpus_course(thin_skin + "minimize 1e-7 0 100 1000");
  expect_the_cpus_course(thin_skin + restarts + "\nminimize 0 0 100 45");
  expect_the_cpus_course(thin_skin + "min_style fire\ntimestep 0.01\nminimize 0 0.5 100 1000");
  expect_the_cpus_course("neigh_modify delay 0 check no\nthermo 0\nminimize 0 0.5 100 1000");
}

TEST_P(MinimizeAhead, LeavesEnergiesOfFixesAndVariablesToTheHost) {
  for (const char* fix : {"fix pull all addforce 0.1 0 0\nfix_modify pull energy yes",
                          "variable pull equal step/10\nfix pull all spring/self v_pull"})
    expect_the_cpus_course(fix + "\nthermo 0\nmin_style fire\ntimestep 0.01\nminimize 0 0 12 1000"s);
}

TEST_P(MinimizeAhead, NamesTheStepOfAFault) {
  const auto error_with = [&](const std::string& thermo) -> std::string {
    try {
      device_.run("clear\n"s + copper_with_vacancies + thermo + R"(
        change_box all z final -2 20 boundary p p f units box
        fix floor all wall/harmonic zlo -1.5 0.001 1 0.1 units box
        fix push all addforce 0 0 -0.5
        min_style fire
        timestep 0.005
        minimize 0 0 500 1000)");
    } catch (const std::runtime_error& error) {
      return error.what();
    }
    return "";
  };
  const std::string seen_by_host = error_with("thermo 1");
  EXPECT_THAT(seen_by_host, testing::ContainsRegex("step [1-9][0-9]"));
  EXPECT_EQ(error_with("thermo 0"), seen_by_host);
}

MDACCEL_INSTANTIATE(MinimizeAhead, Precision::full);

}  // namespace
}  // namespace mdaccel::test
