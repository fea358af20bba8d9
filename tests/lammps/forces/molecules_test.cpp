// Bonded terms, long-range sums and SHAKE, in what the conformance cases and LAMMPS's references leave out.
#include <fstream>
#include <iterator>
#include <regex>
#include <sstream>

#include "tests/support/beside_cpu.h"

namespace mdaccel::test {
namespace {

using testing::HasSubstr;

// 300 charged beads with every kind of bonded term.
std::string chains(const std::string& before = "") {
  return before + "\nvariable rows index 5\n" + part("chains") + R"(
    bond_style harmonic
    bond_coeff * 200 1.0
    angle_style harmonic
    angle_coeff * 30 112
    dihedral_style opls
    dihedral_coeff * 1.3 -0.05 0.2 0.1
    improper_style cvff
    improper_coeff * 1.0 -1 2
    special_bonds lj 0 0 0.5 coul 0 0.2 0.8333
    pair_style lj/cut/coul/long 2.5 3.0
    pair_coeff * * 1.0 1.0
    pair_modify table 0
    kspace_style pppm 1e-4
    kspace_modify mesh 8 9 10
  )";
}

constexpr const char* observed = R"(
  compute energy all pe/atom
  compute stress all stress/atom NULL
  compute sums all reduce sumsq c_energy c_stress[*]
  thermo_style custom step pe press elong emol ecoul evdwl pxy vol c_sums[*]
  thermo 10
)";

class Molecules : public BesideCpu {
 protected:
  void expect_agreement() {
    expect_same_atoms();
    for (const char* value : {"pe", "press", "elong", "emol", "ecoul", "evdwl", "vol"}) expect_same_value(value);
    for (int k = 1; k <= 7; ++k) expect_same_value("c_sums[" + std::to_string(k) + "]");
  }

  void run_and_compare(const std::string& commands) {
    both(commands + observed + "run 20");
    expect_agreement();
  }

  static std::vector<std::string> matches(Lammps& lammps, const std::string& pattern) {
    const std::string log = lammps.log();
    const std::regex wanted(pattern);
    return {std::sregex_token_iterator(log.begin(), log.end(), wanted), {}};
  }

  std::string last_report(const std::string& kind) { return matches(device_, "mdaccel: " + kind + ".*").back(); }
};

TEST_P(Molecules, MeshOfAnyOrderMayBeCoarseAndCharged) {
  both(chains() + "set atom 1*7 charge 0.9\nfix move all nve");
  // A large g_ewald on this mesh brings in aliases. The last mesh is too fine for a block's tile.
  for (const char* settings :
       {"order 2 gewald 2.0", "order 3 diff ad gewald 1.0", "order 6 diff ik gewald 1.7", "mesh 24 25 27"}) {
    SCOPED_TRACE(settings);
    both(std::string("kspace_modify ") + settings);
    run_and_compare("");
    EXPECT_LE(steps_with_copies(), 2);
    both("thermo_style one\nuncompute sums\nuncompute energy\nuncompute stress");
  }
}

TEST_P(Molecules, SumsFollowATiltingBox) {
  both(chains() + "change_box all triclinic xy final 1 remap\nfix move all npt temp 2 2 0.3 tri 1 1 1");
  run_and_compare("kspace_style pppm 1e-4\nkspace_modify mesh 8 9 10 gewald 1.7");
  both("kspace_style ewald 1e-3\nrun 20");
  expect_agreement();
}

TEST_P(Molecules, ChargedSlab) {
  run_and_compare(chains("boundary p p f") + R"(
    change_box all z delta -1 2
    set atom 1*7 charge 0.9
    kspace_modify slab 2.0 order 3 diff ad
    fix move all nve)");
}

TEST_P(Molecules, ChargesAndCoefficientsMayChange) {
  run_and_compare(chains() + R"(
    variable rising equal ramp(0.5,1.5)
    fix move all nve
    fix change all adapt 3 atom charge v_rising kspace v_rising bond harmonic k 1 v_rising angle harmonic k 2 v_rising scale yes)");
  EXPECT_THAT(last_report("on device"), HasSubstr("kspace pppm, fix nve"));
}

TEST_P(Molecules, NewtonMayBeOff) {
  // Each atom of a term then stores it.
  const TemporaryFolder folder;
  const std::regex room(R"((extra/(bond|angle|dihedral|improper)/per/atom) \d)");
  std::ofstream(folder.path() / "roomy") << std::regex_replace(text_of(conformance_parts() / "chains.lmp"), room,
                                                               "$1 8");
  const std::string includes_it = "include " + (folder.path() / "roomy").string();
  run_and_compare(std::regex_replace(chains("newton off"), std::regex("include .*"), includes_it) + "fix move all nve");
  EXPECT_LE(steps_with_copies(), 2);
}

TEST_P(Molecules, TimerSyncBooksEveryPartOfTheStep) {
  run_and_compare(chains() + "fix move all nve\ntimer full sync");
  for (const std::string section : {"Pair", "Bond", "Kspace", "Neigh", "Modify"}) {
    EXPECT_THAT(matches(device_, section + R"( +\| [0-9.]*[1-9])"), testing::SizeIs(1)) << section;
  }
  EXPECT_LE(steps_with_copies(), 2);
}

TEST_P(Molecules, FourSiteWaterTakesNewtonOffThoughTheCpuDoesNot) {
  device_.run("newton off");
  run_and_compare(part("water") + "pair_style lj/cut/tip4p/long 1 2 1 1 0.15 9.0\n" + part("water-coefficients") +
                  "kspace_style pppm/tip4p 1e-4\nfix move all nve");
  both("run 0");
  expect_agreement();
}

TEST_P(Molecules, OtherStylesRunOnTheHostBesideThem) {
  run_and_compare(chains() + R"(
    bond_style hybrid harmonic mm3
    bond_coeff 1 harmonic 200 1.0
    bond_coeff 2 mm3 100 1
    kspace_style pppm/stagger 1e-4
    fix move all nve)");
  EXPECT_THAT(last_report("on device"), HasSubstr("bond harmonic, angle harmonic"));
  EXPECT_THAT(last_report("on host"), HasSubstr("bond mm3 (every step), kspace pppm/stagger (every step)"));
}

TEST_P(Molecules, HostComputesFindWhatTheyNeed) {
  both(chains() + R"(
    group some molecule 1:20
    group others subtract all some
    compute between some group/group others kspace yes
    compute lengths all bond/local dist
    compute longest all reduce max c_lengths inputs local
    fix move all nve
    thermo_style custom step c_between c_between[1] c_longest
    run 20)");
  for (const char* value : {"c_between", "c_between[1]", "c_longest"}) expect_same_value(value);
  expect_same_atoms();

  both(R"(
    compute centroid all centroid/stress/atom NULL angle dihedral improper bond
    compute squares all reduce sumsq c_centroid[4] c_centroid[7]
    improper_style fourier
    improper_coeff * 1 0.5 0.3 0.2
    thermo_style custom step c_squares[*]
    run 5)");
  for (const char* value : {"c_squares[1]", "c_squares[2]"}) expect_same_value(value);
  EXPECT_THAT(device_.log(), HasSubstr("improper fourier is on the host because centroid stress"));
}

TEST_P(Molecules, Minimize) {
  both(chains() + "minimize 0 0 10 100");
  expect_same_value("pe");
  EXPECT_THAT(last_report("on device"), HasSubstr("kspace pppm, minimize cg"));
  both("fix rigid all shake 1e-8 100 0 b 2\nminimize 0 0 5 50");
  expect_same_value("pe");
}

TEST_P(Molecules, RunsRepeatBitForBitAndRestartWithoutThePlugin) {
  const std::string input = chains() + "fix rigid all shake 1e-8 100 0 b 2\nfix move all nvt temp 2 2 0.3\nrun 40\n";
  Lammps again(GetParam());
  again.run(input);
  const TemporaryFolder folder;
  const std::string file = folder.path() / "restart";
  device_.run(input);
  EXPECT_EQ(device_.per_atom("v"), again.per_atom("v"));
  EXPECT_EQ(device_.thermo("press"), again.thermo("press"));

  device_.run("write_restart " + file);
  cpu_.run("read_restart " + file + "\nkspace_style pppm 1e-4\nrun 0");
  expect_same_value("edihed");
  EXPECT_THAT(text_of(file), testing::Not(HasSubstr("/gpu")));
}

constexpr const char* loosely_shaken = "fix rigid all shake 1e-3 1 4 b 1 a 1\nfix move all nve\nrun 12";
constexpr const char* statistics = "SHAKE stats.*|(Bond|Angle): .*";

TEST_P(Molecules, ShakePrintsTheCpusStatisticsWithoutTheAtoms) {
  both(part("water") + "pair_style lj/cut 9.0\npair_coeff * * 0.0 1.0\n" + loosely_shaken);
  EXPECT_EQ(matches(device_, statistics), matches(cpu_, statistics));
  EXPECT_EQ(matches(device_, statistics).size(), 12U);
  EXPECT_EQ(steps_with_copies(), 1);
}

TEST_P(Molecules, ShakesStatisticsUnderForcesAreAsGoodAsTheForces) {
  both(part("water") + "pair_style lj/cut/coul/long 9.0\n" + part("water-coefficients") + "kspace_style pppm 1e-4\n" +
       loosely_shaken);
  const auto numbers_of = [](Lammps& lammps) {
    std::vector<double> numbers;
    for (const std::string& line : matches(lammps, "(Bond|Angle): .*")) {
      std::istringstream words(line.substr(line.find(' ')));
      numbers.insert(numbers.end(), std::istream_iterator<double>(words), {});
    }
    return numbers;
  };
  const std::vector<double> expected = numbers_of(cpu_);
  const std::vector<double> found = numbers_of(device_);
  ASSERT_EQ(expected.size(), 32U);
  ASSERT_EQ(found.size(), 32U);
  // On the CPU alone, forces that are off by a millionth change the last of the six digits.
  for (std::size_t k = 0; k < found.size(); ++k)
    EXPECT_NEAR(found[k], expected[k], GetParam().tolerance() * expected[k]);
}

// The first bead of a chain is shot away from the second.
std::string shot(double speed) {
  return "group bullet id 1\nvelocity bullet set 0 " + std::to_string(speed) + " 0 units box\nfix move all nve\n";
}

std::string fene_chains() {
  return part("chains") + R"(
    bond_style fene
    bond_coeff * 30 1.5 1.0 1.0
    special_bonds fene
    pair_style lj/cut 1.122462
    pair_coeff * * 0.0 1.0
    comm_modify cutoff 4.5
  )";
}

TEST_P(Molecules, StretchedFeneBondsWarnOnTheCpusSteps) {
  both(fene_chains() + shot(35) + "run 30");
  const std::string warning = R"(FENE bond too long: \d+ \d+ \d+ \d\.\d\d\d)";
  EXPECT_THAT(matches(cpu_, warning), testing::SizeIs(testing::Gt(3)));
  EXPECT_THAT(matches(device_, warning), testing::UnorderedElementsAreArray(matches(cpu_, warning)));
  expect_same_atoms();
}

TEST_P(Molecules, BrokenFeneBondIsTheCpusError) {
  for (Lammps* lammps : {&cpu_, &device_}) {
    EXPECT_THAT([&] { lammps->run(fene_chains() + shot(150) + "run 30"); }, fails_saying("Bad FENE bond"));
  }
}

TEST_P(Molecules, AtomOffTheMeshIsTheCpusError) {
  for (Lammps* lammps : {&cpu_, &device_}) {
    EXPECT_THAT([&] { lammps->run(chains() + shot(-300) + "neigh_modify once yes\nrun 5"); },
                fails_saying("Out of range atoms - cannot compute PPPM"));
  }
}

TEST_P(Molecules, ShakeWarnsOfALengthOutOfReach) {
  // The push starts after set-up, which is the CPU's anyway.
  both(chains() + R"(
    group first molecule 1
    group odd id 1:6:2
    variable push equal (step==2)*1e5
    fix push odd addforce v_push v_push v_push
    fix rigid first shake 1e-8 100 0 b 2
    fix move all nve
    run 2)");
  EXPECT_THAT(matches(cpu_, "Shake determinant < 0.0"), testing::Not(testing::IsEmpty()));
  EXPECT_THAT(matches(device_, "Shake determinant < 0.0"), testing::Not(testing::IsEmpty()));
  expect_same_atoms();
}

MDACCEL_IN_BOTH_PRECISIONS(Molecules);

}  // namespace
}  // namespace mdaccel::test
