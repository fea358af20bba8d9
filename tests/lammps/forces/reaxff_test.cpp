// ReaxFF and its charge equilibration, in disorder where every term is at work.
#include <fstream>
#include <numeric>
#include <regex>

#include "tests/support/resident_fixes.h"

namespace mdaccel::test {
namespace {

using testing::HasSubstr;
using testing::Not;

// These are 90 atoms of four types at random places, about as dense as a liquid.
const std::string soup = R"(
  units real
  atom_style charge
  region box block 0 10.5 0 11 0 11.5
  create_box 4 box
  create_atoms 1 random 90 3141 NULL overlap 1.1 maxtry 1000
  variable kind atom id%4+1
  set group all type v_kind
  mass * 12
  mass 2 2
  velocity all create 1000 2718 loop geom
  timestep 0.05
  neighbor 1.0 bin
  thermo 10
)";

const std::string nitramines = "pair_style reaxff NULL\npair_coeff * * ffield.reax.rdx C H O N\n";
const std::string qeq = "fix charges all qeq/reaxff 1 0 10 1e-12 reaxff\n";
const std::string moving = "fix move all nve\n";

const std::string every_output = R"(
  compute terms all pair reaxff
  compute energy all pe/atom
  compute stress all stress/atom NULL virial
  compute charge all property/atom q
  compute sums all reduce sum c_energy c_stress[1] c_charge
  thermo_style custom step pe press c_sums[*] c_terms[*]
)";

class Reactions : public ResidentFixes {
 protected:
  void start(const std::string& input) {
    both("clear\nvariable source index " + lammps_source().string() + "\n" + input);
  }

  void start_soup(const std::vector<std::string>& pieces) {
    start(std::accumulate(pieces.begin(), pieces.end(), soup));
  }

  static double tolerance() { return GetParam().precision == Precision::full ? 1e-9 : 2e-5; }

  void expect_same_per_atom(const char* name, int width) {
    EXPECT_LT(relative_error(device_.per_atom(name, width), cpu_.per_atom(name, width)), tolerance()) << name;
  }

  void expect_same_forces_and_tallies() {
    both(every_output + "run 0 post no");
    for (const auto& [name, width] :
         {std::pair("f", 3), std::pair("c_energy", 1), std::pair("c_stress", 6), std::pair("c_charge", 1)})
      expect_same_per_atom(name, width);
    for (int term = 1; term <= 14; ++term) {
      const std::string name = fmt::format("c_terms[{}]", term);
      const double expected = cpu_.evaluate(name);
      EXPECT_NEAR(device_.evaluate(name), expected, tolerance() * (1 + std::abs(expected))) << name;
    }
    expect_on_device("pair reaxff");
  }

  std::string path_of(const std::string& name) const { return folder_.path() / name; }

  /// Runs `input` on both sides, each with a file of its own for `${out}`, and returns the CPU's and the device's text.
  std::pair<std::string, std::string> files_of(const std::string& input) {
    cpu_.run("variable out string " + path_of("cpu") + "\n" + input);
    device_.run("variable out string " + path_of("device") + "\n" + input);
    return {text_of(path_of("cpu")), text_of(path_of("device"))};
  }

  TemporaryFolder folder_;
};

TEST_P(Reactions, EveryKindOfFileGivesTheFourteenTerms) {
  const std::vector<std::pair<std::string, std::string>> fields{
      {"potentials/ffield.reax.rdx", "C H O N"},       {"potentials/ffield.reax.AB", "B H O N"},
      {"potentials/ffield.reax.Fe_O_C_H", "C H O Fe"}, {"potentials/ffield.reax.V_O_C_H", "C H O V"},
      {"potentials/ffield.reax.ZnOH", "O H O Zn"},     {"potentials/ffield.reax.FC", "C F C C"},
      {"potentials/ffield.reax.mattsson", "C H O S"},  {"potentials/ffield.ci-reax.CH", "C H C H"}};
  for (const auto& [file, elements] : fields) {
    SCOPED_TRACE(file);
    start_soup(
        {"pair_style reaxff NULL safezone 4 mincap 500\npair_coeff * * ${source}/", file, " ", elements, "\n", qeq});
    expect_same_forces_and_tallies();
  }
}

TEST_P(Reactions, FollowTheKeywordsAndTheControlFile) {
  std::ofstream(path_of("control")) << "nbrhood_cutoff 2.1\nhbond_cutoff 4.5\nthb_cutoff 0.05\nthb_cutoff_sq 0.02\n";
  for (const std::string& settings : {path_of("control"), std::string("NULL tabulate 150")}) {
    SCOPED_TRACE(settings);
    start_soup({"pair_style reaxff ", settings, "\npair_coeff * * ffield.reax.rdx C H O N\n", qeq});
    expect_same_forces_and_tallies();
  }
  start(soup + "pair_style reaxff NULL lgvdw yes\npair_coeff * * ffield.reax.lg C H O N\n" + qeq);
  expect_same_forces_and_tallies();
}

TEST_P(Reactions, GiveLoneAtomsAnEnergyOrNone) {
  for (const std::string choice : {"yes", "no"}) {
    start_soup({"change_box all x scale 3 y scale 3 z scale 3 remap\npair_style reaxff NULL checkqeq no enobonds ",
                choice, "\npair_coeff * * ffield.reax.rdx C H O N\nset type 2 charge 0.2\nset type 3 charge -0.2\n"});
    expect_same_forces_and_tallies();
  }
}

// Other exclusions than those between two whole parts would make the matrix of the charges all but singular.
TEST_P(Reactions, FollowExclusionsAndShareABox) {
  const std::string overlaid = soup + R"(
    pair_style hybrid/overlay reaxff NULL checkqeq no lj/cut 4
    pair_coeff * * reaxff ffield.reax.rdx C H O N
    pair_coeff 1 * lj/cut 0.02 1.0
    group some id 1:30
    group rest subtract all some
  )";
  const std::string fixed_charges = "set type 2 charge 0.2\nset type 3 charge -0.2\n";
  for (const std::string& rest : {qeq + "neigh_modify exclude group some rest",
                                  fixed_charges + "neigh_modify exclude group some some exclude type 2 4"}) {
    SCOPED_TRACE(rest);
    start(overlaid + rest);
    expect_same_forces_and_tallies();
    expect_resident(moving, {"c_terms[1]", "c_terms[12]"});
  }
}

// The CPU style needs a hundred times the room, and stops with "bondchk failed" or the like without it.
TEST_P(Reactions, ListsGrowWhateverTheSafeZone) {
  const auto squeezed = [](const std::string& room) {
    return soup + "change_box all x scale 1.8 y scale 1.8 z scale 1.8 remap\npair_style reaxff NULL " + room +
           "\npair_coeff * * ffield.reax.rdx C H O N\n" + qeq +
           "fix press all deform 1 x scale 0.55 y scale 0.55 z scale 0.55\nrun 6";
  };
  cpu_.run(squeezed("safezone 12 mincap 4000 minhbonds 400"));
  device_.run(squeezed("safezone 1 mincap 1 minhbonds 1"));
  expect_same_per_atom("f", 3);
  EXPECT_EQ(steps_with_copies(), 1);
}

// The projectile covers 0.5 A in a step, and starts far beyond any list of bonds.
TEST_P(Reactions, LoseNoBondToAFastAtom) {
  start(R"(
    units real
    atom_style charge
    boundary f f f
    region box block -20 20 -20 20 -20 20
    create_box 4 box
    create_atoms 1 single 0 0 0
    create_atoms 3 single 1.3 0 0
    create_atoms 4 single 0.2 5.9 0
    mass * 12
    set atom 3 vy -1
    timestep 0.5
    neighbor 0.3 bin
    neigh_modify every 10 check no
  )" + nitramines +
        qeq + moving + "run 9 post no");
  EXPECT_LT(relative_error(device_.per_atom("f"), cpu_.per_atom("f")), 10 * tolerance());
}

TEST_P(Reactions, HaveTheSameBitsOnEveryRun) {
  const std::string input = "clear\n" + soup + nitramines + qeq + moving + "run 10";
  device_.run(input);
  const std::vector<double> first = device_.per_atom("f");
  device_.run(input);
  EXPECT_EQ(device_.per_atom("f"), first);
}

TEST_P(Reactions, AreMinimizedOnTheDevice) {
  start(soup + nitramines + qeq + "minimize 0 0 6 100");
  EXPECT_EQ(steps_with_copies(), 1);
  expect_on_device("fix qeq/reaxff");
  expect_same_value("pe");
}

TEST_P(Reactions, GoOnFromARestartFile) {
  const std::string styles = nitramines + qeq + moving;
  start(soup + styles + "run 5");
  files_of("write_restart ${out}\nclear\nread_restart ${out}\n" + styles + "run 5");
  expect_same_per_atom("f", 3);
}

TEST_P(Reactions, WorkInAnOffloadedRun) {
  start(soup + nitramines + qeq + moving + every_output + "run_style respa 1\nneigh_modify every 4 check no\nrun 10");
  expect_on_device("pair reaxff");
  expect_same_per_atom("f", 3);
  expect_same_per_atom("c_charge", 1);
}

TEST_P(Reactions, FeelAPotentialThatAVariableGives) {
  start(soup + nitramines + qeq + moving + every_output + R"(
    change_box all boundary p p f z delta -3 3
    variable potential atom 0.02*z^2
    variable slope atom -0.04*z
    fix field all efield 0 0 v_slope potential v_potential
    run 10)");
  expect_on_device("fix qeq/reaxff");
  expect_same_per_atom("c_charge", 1);
}

TEST_P(Reactions, ChargesServeOtherPairStyles) {
  start(soup + "pair_style lj/cut/coul/cut 7\npair_coeff * * 0.05 1.0\n");
  expect_resident(moving + "fix charges all qeq/shielded 1 6 1e-12 200 " +
                  (conformance_parts() / "explosive.qeq").string());
  expect_on_device("fix qeq/shielded");
}

// The CPU style reads memory that it has not set for atoms outside the group, so it gets the group alone.
TEST_P(Reactions, Acks2LeavesOtherAtomsAlone) {
  start(part("water-drop") + R"(
    region lower block INF INF INF INF INF 12
    group rest region lower
    group most subtract all rest
    pair_style reaxff NULL safezone 3 mincap 500
    pair_coeff * * ${source}/examples/reaxff/water/acks2_ff.water O H
    compute charge all property/atom q
    compute squares most reduce sumsq c_charge
    compute others rest reduce sumsq c_charge
    thermo_style custom step c_squares c_others)");
  cpu_.run("delete_atoms group rest");
  both("fix charges most acks2/reaxff 1 0 10 1e-14 reaxff maxiter 1000\nrun 0");
  expect_same_value("c_squares");
  EXPECT_EQ(device_.evaluate("c_others"), 0);
}

// From its earlier solutions, the solver needs far fewer iterations than from none.
TEST_P(Reactions, KeepTheirGuessesBetweenRuns) {
  start(soup + nitramines + moving +
        "fix charges all qeq/reaxff 1 0 10 1e-6 reaxff\nthermo_style custom step f_charges");
  both("run 0");
  const double from_nothing = device_.evaluate("f_charges");
  both("run 6\nrun 5 pre no");
  EXPECT_LT(device_.evaluate("f_charges"), from_nothing / 2);
  // Doubles have the CPU's preconditioner, and floats a better one.
  if (GetParam().precision == Precision::full) {
    EXPECT_NEAR(device_.evaluate("f_charges"), cpu_.evaluate("f_charges"), 2);
  } else {
    EXPECT_LT(device_.evaluate("f_charges"), cpu_.evaluate("f_charges"));
  }
}

TEST_P(Reactions, HostDoesNotWaitForTheSolver) {
  const auto waits_in = [&](int steps) {
    device_.run("run " + std::to_string(steps));
    return device_.last_numbers("the host waited (\\d+) times").at(0);
  };
  device_.run(soup + nitramines + qeq + moving + "thermo 0\nneigh_modify once yes\nrun 0");
  const long in_short_run = waits_in(2);
  EXPECT_LE(waits_in(20), in_short_run + 2);
}

TEST_P(Reactions, WarnIfTheSolverRunsOutOfIterations) {
  device_.run(soup + nitramines + moving + "fix charges all qeq/reaxff 1 0 10 1e-12 reaxff maxiter 3 nowarn\nrun 2");
  EXPECT_THAT(device_.log(), Not(HasSubstr("convergence failed")));
  device_.run("fix charges all qeq/reaxff 1 0 10 1e-12 reaxff maxiter 3\nrun 2");
  EXPECT_THAT(device_.log(), HasSubstr("Fix qeq/reaxff CG convergence failed after 3 iterations at step 4"));
}

TEST_P(Reactions, SayWhyTheyStayOnTheHost) {
  start(soup + nitramines + qeq + "suffix off\nfix bonds all reaxff/bonds 10 " + path_of("bonds") + "\nrun 2");
  EXPECT_THAT(device_.log(), HasSubstr("pair reaxff is on the host because a reader of its bonds without /gpu"));
  expect_same_per_atom("f", 3);
}

TEST_P(Reactions, CountSpeciesAndCopyOnlyOnTheirSamples) {
  start(soup + nitramines + qeq + moving);
  const auto [expected, found] = files_of("fix species all reaxff/species 2 2 10 ${out}\nrun 20");
  EXPECT_EQ(found, expected);
  EXPECT_EQ(steps_with_copies(), 4);
}

TEST_P(Reactions, DeleteSpecies) {
  start(soup + "change_box all x scale 1.5 y scale 1.5 z scale 1.5 remap\n" + nitramines + qeq + moving);
  const auto [expected, found] = files_of(
      "fix species all reaxff/species 1 1 5 ${out}.all delete ${out} masslimit 0 13 delete_rate_limit 1000 7\n"
      "thermo_modify lost ignore\nrun 15");
  EXPECT_EQ(found, expected);
  EXPECT_LT(device_.thermo("atoms"), 90);
  expect_same_per_atom("f", 3);
}

MDACCEL_INSTANTIATE(Reactions, Precision::full, Precision::mixed);

}  // namespace
}  // namespace mdaccel::test
