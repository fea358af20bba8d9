#include <set>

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

TEST_P(Minimize, TheOtherMethodsReachTheCpusMinimum) {
  for (const char* method : {"min_style sd", "min_modify line forcezero", "min_style quickmin\ntimestep 0.02",
                             "min_style fire\nmin_modify abcfire yes"}) {
    expect_the_cpus_minimum(method + "\nthermo 0"s);
    EXPECT_THAT(last_line(device_, "on device:"), HasSubstr("minimize"));
    EXPECT_LE(steps_with_copies(), 2);
  }
}

TEST_P(Minimize, ARelaxedBoxReachesTheCpusMinimum) {
  expect_the_cpus_minimum("fix relax all box/relax aniso 1000 vmax 0.01");
  EXPECT_EQ(last_line(device_, "on device:"), "on device: pair eam, fix box/relax, minimize cg");
  EXPECT_NEAR(device_.thermo("press"), 1000, 0.01);
  EXPECT_LE(steps_with_copies(), 2);
}

TEST_P(Minimize, AMinimizerOnTheHostDoesNotStall) {
  both(std::string(copper_with_vacancies) +
       "minimize 0 0.1 100 1000\nsuffix off\nfix relax all box/relax iso 0 vmax 0.01\nminimize 0 1e-8 2000 20000");
  EXPECT_NEAR(device_.evaluate("pe/atoms"), cpu_.evaluate("pe/atoms"), 1e-9);
  EXPECT_THAT(device_.log(), HasSubstr("atoms stay on the host because fix box/relax"));
}

TEST_P(Minimize, EveryVariantTakesTheCpusFirstSteps) {
  const std::string fire = "min_style fire\ntimestep 0.01\nmin_modify delaystep 2 ";
  const double tolerance = GetParam().precision == Precision::full ? 1e-9 : 1e-4;
  const std::string abc = fire + "abcfire yes ";
  const std::string quickmin = "min_style quickmin\ntimestep 0.03\n";
  std::vector<std::vector<double>> earlier_forces;
  // With the default dmax, every search would end at its bound.
  const std::string cg = "min_modify dmax 0.5 line ";
  const std::string sd = "min_style sd\n" + cg;
  std::vector<std::string> variants{"min_modify line quadratic",
                                    "min_modify line backtrack",
                                    "min_modify dmax 0.05",
                                    cg + "quadratic",
                                    cg + "forcezero",
                                    sd + "quadratic",
                                    sd + "forcezero",
                                    fire + "delaystep 5",
                                    abc + "dmax 0.02",
                                    quickmin,
                                    quickmin + "min_modify dmax 0.02"};
  for (const char* keywords :
       {"", "halfstepback no", "integrator verlet", "integrator leapfrog", "integrator eulerexplicit"})
    variants.insert(variants.end(), {fire + keywords, abc + keywords});
  for (const std::string& settings : variants) {
    SCOPED_TRACE(settings);
    const std::string style =
        settings.rfind("min_style ", 0) == 0 ? settings.substr(10, settings.find('\n') - 10) : "cg";
    minimize_on_the_device(settings + "\nminimize 0 0 " + (style == "fire" ? "16" : "8") + " 1000", style);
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
  for (const char* method :
       {"min_modify dmax 0.001", "min_style fire\ntimestep 0.0001",
        "min_style sd\nmin_modify dmax 0.001 line forcezero", "min_style quickmin\ntimestep 0.0002",
        "min_style fire\nmin_modify abcfire yes\ntimestep 0.00005"}) {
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

TEST_P(MinimizeAhead, TheOtherMethodsStopAsTheCpuDoes) {
  for (const char* method : {"min_style sd", "min_modify line forcezero", "min_style quickmin\ntimestep 0.03",
                             "min_style fire\ntimestep 0.01\nmin_modify abcfire yes delaystep 3"}) {
    for (const char* limits : {"1e-6 0 100 1000", "0 0.1 100 1000"})
      expect_the_cpus_course(method + "\nmin_modify norm max\nneighbor 0.1 bin\nthermo 7\nminimize "s + limits);
  }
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

class RelaxBox : public MinimizeAhead {
 protected:
  /// The thin skin makes for many rebuilds. `commands` define the fix with the ID `relax`.
  void expect_the_cpus_box(const std::string& commands, const std::string& limits = "0 0 12 1000") {
    expect_the_cpus_course("neighbor 0.1 bin\n" + commands + "\nthermo_style custom step pe press f_relax\nminimize " +
                           limits);
    SCOPED_TRACE(commands);
    EXPECT_THAT(last_line(device_, "on device:"), HasSubstr("fix box/relax"));
    for (const char* bound : {"xlo", "xhi", "ylo", "yhi", "zlo", "zhi", "xy", "xz", "yz"})
      EXPECT_NEAR(device_.evaluate(bound), cpu_.evaluate(bound), 1e-9) << bound;
    for (const char* value : {"f_relax", "fnorm", "pxx", "pxy"}) expect_same_value(value);
    for (const char* words : {"Force two-norm", "Force max component", "Final line search alpha"}) {
      const auto last_value = [&](Lammps& lammps) {
        const std::string line = last_line(lammps, words);
        return std::stod(line.substr(line.rfind(' ')));
      };
      EXPECT_NEAR(last_value(device_) / last_value(cpu_), 1, 1e-6) << words;
    }
  }

  void expect_resident_box(const std::string& commands, const std::string& limits = "0 0 12 1000") {
    expect_the_cpus_box(commands, limits);
    EXPECT_EQ(steps_with_copies(), 1) << commands;
  }

  const std::string tilted_ = "change_box all triclinic\nchange_box all xy final 0.4 yz final -0.3 remap units box\n";
};

TEST_P(RelaxBox, EveryKeywordTakesTheCpusSteps) {
  for (const char* keywords : {"iso 5000", "aniso 0 vmax 0.002 fixedpoint 1 2 -3",
                               "x 0 y 0 z 9000 couple xy vmax 0.002", "x 20000 z 0 nreset 3 vmax 0.002"})
    expect_resident_box("fix relax all box/relax "s + keywords);
  for (const char* keywords : {"tri 0 vmax 0.003", "aniso 0 vmax 0.003", "iso 0 scalexy no vmax 0.003",
                               "x 0 xy 8000 yz -5000 nreset 2 vmax 0.003"})
    expect_resident_box(tilted_ + "fix relax all box/relax " + keywords);
  expect_resident_box("group most id 1:230\nfix relax most box/relax iso 0 dilate partial vmax 0.002");
}

TEST_P(RelaxBox, EverySearchAndNormTakesTheCpusSteps) {
  const std::string relax = tilted_ + "fix relax all box/relax x 0 y 0 z 0 xy 3000 nreset 4 vmax 0.003\n";
  for (const char* method : {"min_modify line backtrack", "min_modify line forcezero", "min_style sd"})
    expect_resident_box(relax + method);
  std::set<double> last_steps;
  for (const auto& [norm, limit] : {std::pair{"two", "22"}, std::pair{"max", "18"}, std::pair{"inf", "18"}}) {
    expect_resident_box("fix relax all box/relax aniso 0 vmax 0.01\nmin_modify norm "s + norm,
                        "0 "s + limit + " 16 1000");
    EXPECT_THAT(last_line(cpu_, "Stopping criterion"), HasSubstr("force tolerance"));
    last_steps.insert(cpu_.thermo("step"));
  }
  EXPECT_EQ(last_steps.size(), 3U) << "a norm could be mistaken for another unnoticed";
}

TEST_P(RelaxBox, AtomsThatAreWrappedInMidSearchGoOnAsOnTheCpu) {
  // The first trials overshoot, and take atoms across the face.
  const std::string on_face = "region face block INF INF INF 0.4 INF INF units box\nset region face y 1e-7\n";
  for (const char* line : {"quadratic", "backtrack", "forcezero"}) {
    expect_resident_box(on_face + tilted_ + "fix relax all box/relax tri 0 vmax 0.02\nmin_modify line " + line);
    EXPECT_GT(cpu_.last_numbers("force evaluations = \\d+ (\\d+)").at(0), 12);
  }
}

TEST_P(RelaxBox, TwoFixesShareTheBoxOfASlab) {
  expect_resident_box(R"(
    change_box all z delta -3 3 boundary p p s units box
    fix relax all box/relax x 0 vmax 0.002
    fix other all box/relax y 5000 vmax 0.001)");
}

TEST_P(RelaxBox, WorksInTwoDimensions) {
  for (const char* keywords : {"iso 1", "tri 0.5"}) {
    expect_resident_box(R"(
      clear
      dimension 2
      lattice hex 0.9
      region box prism 0 10 0 6 -0.5 0.5 0.2 0 0
      create_box 1 box
      create_atoms 1 box
      mass 1 1
      displace_atoms all random 0.05 0.05 0 17 units box
      pair_style lj/cut 2.5
      pair_coeff * * 1 1
      neighbor 0.05 bin
      fix flat all enforce2d
      fix relax all box/relax vmax 0.002 )"s +
                        keywords);
  }
}

TEST_P(RelaxBox, TheLongRangeSolversFollowTheBox) {
  for (const char* solver : {"pppm", "ewald"}) {
    expect_resident_box(R"(
      clear
      units metal
      atom_style charge
      lattice sc 2.9
      region box block 0 4 0 4 0 4
      create_box 1 box
      create_atoms 1 box
      mass 1 30
      variable sign atom 1-2*(round((x+y+z)/2.9)%2)
      set group all charge v_sign
      displace_atoms all random 0.2 0.2 0.2 17 units box
      pair_style buck/coul/long 6
      pair_coeff * * 1200 0.32 0
      pair_modify table 0
      neighbor 0.1 bin
      fix relax all box/relax aniso 0 vmax 0.003
      kspace_style )"s + solver +
                        " 1e-4");
  }
}

TEST_P(RelaxBox, TakesComputesAndForcesFromTheHost) {
  expect_the_cpus_box(R"(
    velocity all create 900 5
    fix relax all box/relax iso 0 vmax 0.002
    suffix off
    compute heat all temp
    compute full all pressure heat
    fix_modify relax press full
    fix_modify relax temp heat
    fix pull all spring/self 0.5
    fix_modify pull energy yes)");
}

TEST_P(RelaxBox, ACollapsedBoxIsTheCpusError) {
  for (Lammps* lammps : {&cpu_, &device_}) {
    lammps->run(copper_with_vacancies + "fix relax all box/relax iso 1e7 vmax 3\nmin_modify dmax 1e3"s);
    EXPECT_THAT([&] { lammps->run("minimize 0 0 5 100"); },
                testing::ThrowsMessage<std::runtime_error>(HasSubstr("negative box length")));
  }
}

MDACCEL_INSTANTIATE(RelaxBox, Precision::full);

}  // namespace
}  // namespace mdaccel::test
