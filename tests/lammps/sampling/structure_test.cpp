// Compares the computes that look at each atom's neighbors with the CPU's.
#include <sstream>

#include "tests/support/engine.h"
#include "tests/support/resident_fixes.h"

namespace mdaccel::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class Structure : public ResidentFixes {
 protected:
  /// Runs 30 steps. After the set-up, the global arrays are written on every third, and the per-atom columns on every
  /// tenth.
  void run_and_compare(Lammps& tested, const std::string& input, const std::string& arrays,
                       const std::string& columns) {
    for (Lammps* lammps : {&cpu_, &tested}) {
      const std::string stem = folder_.path() / (lammps == &cpu_ ? "cpu" : "device");
      std::ostringstream commands;
      commands << input << "\nthermo 0\ndump atoms all custom 10 " << stem << ".atoms id " << columns
               << "\ndump_modify atoms sort id format float %.15g\n";
      if (!arrays.empty())
        commands << "fix arrays all ave/time 3 1 3 " << arrays << " mode vector start 4 format ' %.15g' file " << stem
                 << ".arrays\n";
      commands << "run 30\nundump atoms" << (arrays.empty() ? "" : "\nunfix arrays");
      lammps->run(commands.str());
    }
    expect_same_numbers(".atoms");
    if (!arrays.empty()) expect_same_numbers(".arrays");
  }

  /// Does the same, and checks that the styles are on the device and that only the dump copies atoms.
  void expect_same_structure(const std::string& input, const std::string& arrays, const std::string& columns,
                             const std::vector<std::string>& styles) {
    run_and_compare(device_, input, arrays, columns);
    EXPECT_EQ(steps_with_copies(), 3);
    for (const std::string& style : styles) expect_on_device("compute " + style);
  }

  static std::vector<std::string> warnings_of_cna(Lammps& lammps) {
    std::vector<std::string> warnings;
    std::istringstream lines(lammps.log());
    for (std::string line; std::getline(lines, line);) {
      if (line.rfind("WARNING: Too many", 0) == 0) warnings.push_back(line.substr(0, line.rfind(" (")));
    }
    return warnings;
  }

 private:
  std::vector<double> numbers_in(const std::string& file) const {
    std::vector<double> numbers;
    std::istringstream lines(text_of(folder_.path() / file));
    for (std::string line; std::getline(lines, line);) {
      std::istringstream words(line);
      for (double number = 0; words >> number;) numbers.push_back(number);
    }
    return numbers;
  }

  void expect_same_numbers(const std::string& extension) const {
    const std::vector<double> expected = numbers_in("cpu" + extension);
    const std::vector<double> found = numbers_in("device" + extension);
    ASSERT_GT(expected.size(), 100U);
    ASSERT_EQ(found.size(), expected.size()) << extension;
    for (std::size_t k = 0; k < found.size(); ++k)
      ASSERT_NEAR(found[k], expected[k], drift_tolerance() * std::max(1.0, std::abs(expected[k])))
          << extension << ' ' << k;
  }

  TemporaryFolder folder_;
};

const std::string every_structure_compute = R"(
  compute pairs all rdf 20 1 1 2 1 * 2 * *
  compute angles all adf 20 * * * 0 1.5 0 1.5 1 1 2 0.9 1.3 0 2.4 2 * 1 0 1.2 1.1 1.6
  compute near all coord/atom cutoff 2.3 1 *
  compute symmetry all centro/atom fcc
  compute pattern all cna/atom 1.43
  compute drops all cluster/atom 1.06
  compute order all orientorder/atom
)";
const std::string every_array = "c_pairs[*] c_angles[*]";
const std::string every_column = "c_near[*] c_symmetry c_pattern c_drops c_order[*]";
const std::vector<std::string> every_structure_style{"rdf",      "adf",          "coord/atom",      "centro/atom",
                                                     "cna/atom", "cluster/atom", "orientorder/atom"};

// Returns a warm crystal of two types, whose nearest neighbors are about 1.1 apart.
std::string warm_crystal(const std::string& lattice, const std::string& cells) {
  return "clear\natom_modify map yes\nlattice " + lattice + "\nregion box block " + cells + R"(
    create_box 2 box
    create_atoms 1 box
    set group all type/fraction 2 0.3 77
    mass * 1.0
    displace_atoms all random 0.03 0.03 0.03 4711 units box
    velocity all create 0.4 2718 loop geom
    pair_style lj/cut 2.5
    pair_coeff * * 1.0 1.0
    fix move all nve
  )";
}

TEST_P(Structure, ReadsThePairList) {
  expect_same_structure(melt + every_structure_compute, every_array, every_column, every_structure_style);
}

TEST_P(Structure, SeveralThreadsShareAnAtom) {
  Lammps shared(GetParam(), "tpa 4");
  run_and_compare(shared, melt + every_structure_compute + "neigh_modify exclude type 2 2", every_array,
                  "c_near[*] c_drops");
  EXPECT_EQ(shared.steps_with_copies(), 3);
}

// Beyond a pair's own cutoff, the CPU sees what was in the skin when it built the list.
TEST_P(Structure, FollowsShortCutoffsAndExclusionsInATiltedBoxUnderPressure) {
  expect_same_structure(liquid + every_structure_compute + R"(
    pair_coeff 1 2 1.0 1.0 1.13
    pair_coeff 2 2 1.0 1.0 2.0
    change_box all triclinic xy final 1.0 remap units box
    group some id 1:500:5
    neigh_modify exclude group some two
    fix move all npt temp 2 2 0.5 tri 3 3 1)",
                        every_array, every_column, every_structure_style);
}

TEST_P(Structure, TakesGroupsAndKeywords) {
  expect_same_structure(liquid + R"(
    fix move all nve
    variable rising atom vz>-0.5
    group up dynamic all var rising every 2
    compute moving up rdf 12 1 2 * *
    compute fixed two rdf 12 cutoff 1.5
    compute cosines up adf 12 ordinate cosine
    compute radians one adf 12 1 1 1 0 1.5 0 1.5 ordinate radian
    compute near one coord/atom cutoff 1.6 group up 1 2
    compute symmetry up centro/atom 12
    compute pattern two cna/atom 1.43
    compute drops up cluster/atom 1.1
    compute order up orientorder/atom nnn NULL cutoff 1.5 degrees 4 3 6 0 6 wl yes wl/hat yes components 3
    compute hats all orientorder/atom nnn NULL cutoff 1.5 degrees 3 6 3 0 wl/hat yes
    compute bonds all orientorder/atom nnn NULL cutoff 1.5 degrees 3 6 3 0 components 6
    compute solid one coord/atom orientorder bonds 0.7)",
                        "c_moving[*] c_fixed[*] c_cosines[*] c_radians[*]",
                        "c_near[*] c_symmetry c_pattern c_drops c_order[*] c_hats[*] c_solid", every_structure_style);
}

TEST_P(Structure, RdfCountsAtomsAgainOnceSomeAreGone) {
  run_and_compare(device_, melt + "compute pairs all rdf 20 1 1 2 1 * 2 * *\nfix leak all evaporate 10 20 box 7",
                  "c_pairs[*]", "type");
  expect_on_device("compute rdf");
}

TEST_P(Structure, FindsLatticesAndWarnsAsTheCpuDoes) {
  const std::string computes = "compute symmetry all centro/atom fcc\ncompute pattern all cna/atom ";
  for (const auto& [input, pattern] : {std::pair(warm_crystal("fcc 1.0", "0 4 0 4 0 4") + computes + "1.36", 1),
                                       std::pair(warm_crystal("hcp 1.0", "0 6 0 4 0 4") + computes + "1.36", 2),
                                       std::pair(warm_crystal("bcc 1.0", "0 5 0 5 0 5") + computes + "1.52", 3),
                                       std::pair(warm_crystal("fcc 1.0", "0 4 0 4 0 4") + computes + "1.75", 5)}) {
    expect_same_structure(input, "", "c_symmetry c_pattern", {"cna/atom"});
    EXPECT_THAT(cpu_.per_atom("c_pattern", 1), testing::Contains(pattern));
  }
  EXPECT_EQ(warnings_of_cna(device_), warnings_of_cna(cpu_));
  EXPECT_THAT(warnings_of_cna(device_), testing::Contains("WARNING: Too many neighbors in CNA for 256 atoms"));
}

TEST_P(Structure, LooksAtNoCutoffBeforeLammpsHasSetIt) {
  both(part("crystal") + "pair_style eam\npair_coeff * * " + (lammps_source() / "potentials/Cu_u3.eam").string());
  // Until the first run it holds whatever was in memory.
  engine_of(device_).force->pair->cutforce = 1e9;
  expect_same_structure("fix move all nve\ncompute pattern all cna/atom 3.1", "", "c_pattern", {"cna/atom"});
}

TEST_P(Structure, FindsTheCenterOfAnIcosahedron) {
  std::ostringstream input;
  input << "region box block -6 6 -6 6 -6 6\ncreate_box 1 box\nmass 1 1\ncreate_atoms 1 single 0 0 0\n";
  for (const double a : {-0.57, 0.57}) {
    for (const double b : {-0.92, 0.92}) {
      for (const auto& [x, y, z] : {std::array{0.0, a, b}, std::array{a, b, 0.0}, std::array{b, 0.0, a}})
        input << "create_atoms 1 single " << x << ' ' << y << ' ' << z << '\n';
    }
  }
  input << "pair_style lj/cut 2.5\npair_coeff * * 1 1\nfix move all nve\ncompute drops all cluster/atom 1.3\n"
        << "compute near all coord/atom cutoff 1.4 1 *\ncompute pattern all cna/atom 1.4";
  expect_same_structure(input.str(), "", "c_pattern c_drops c_near[*]", {"cna/atom"});
  EXPECT_EQ(cpu_.per_atom("c_pattern", 1).front(), 4);
}

// The CPU's ghosts stay where the forces saw them.
TEST_P(Structure, FollowsABoxThatChangesAfterTheForces) {
  expect_same_structure(melt + every_structure_compute + "fix pull all deform 1 x erate 0.3 remap x", "c_angles[*]",
                        "c_near[*] c_symmetry c_pattern c_order[*] c_drops", {"centro/atom", "adf"});
}

TEST_P(Structure, LeavesOutBondedPartnersAsTheCpuDoes) {
  const std::string chains = part("chains") + "fix move all nve\n" + every_structure_compute;
  // The second pair style keeps all partners in the lists, as a k-space style does.
  for (const char* pair : {"lj/cut 2.5", "lj/cut/coul/dsf 0.8 2.5"}) {
    expect_same_structure(
        "clear\n" + chains + "special_bonds lj/coul 0 0.5 1\npair_style " + pair + "\npair_coeff * * 0.5 0.9",
        every_array, every_column, every_structure_style);
  }
}

TEST_P(Structure, SearchesAcrossTheListsOfAHybrid) {
  const std::string chains = part("chains") + R"(
    special_bonds lj 0 1 1
    pair_style hybrid lj/cut 2.5 soft 1.5
    pair_coeff 1 1 lj/cut 0.5 0.9
    pair_coeff 1 2 soft 5
    pair_coeff 2 2 none
    neigh_modify every 10 check no
    fix move all nve
    compute pairs all rdf 20 1 1 2 1 * 2 * *
    compute near all coord/atom cutoff 1.7 1 *)";
  expect_same_structure(chains, "c_pairs[*]", "c_near[*]", {"rdf", "coord/atom"});
}

TEST_P(Structure, FollowsTheListThatLammpsWouldShare) {
  const std::string computes = "\ncompute pairs all rdf 20 1 1 2 1 * 2 * *\ncompute near all coord/atom cutoff 2.3 1 *";
  // The first sub-style's list has one cutoff for all types.
  expect_same_structure(melt + R"(
    pair_style hybrid/overlay lj/cut 2.5 soft 1.0
    pair_coeff * * lj/cut 1 1
    pair_coeff 1 2 lj/cut 1 1 1.5
    pair_coeff * * soft 1)" +
                            computes,
                        "c_pairs[*]", "c_near[*]", {"rdf"});
  // A three-body style brings a full list.
  const std::string silicon = (lammps_source() / "potentials/Si.sw").string();
  expect_same_structure(
      "clear\nunits metal\n" + melt + "pair_style hybrid sw lj/cut 4.6\npair_coeff * * sw " + silicon + R"( Si NULL
    change_box all x scale 4.5 y scale 4.5 z scale 4.5 remap
    pair_coeff 1 2 lj/cut 0.01 2.1 3.9
    pair_coeff 2 2 lj/cut 0.01 2.1
    neighbor 0.3 bin
    velocity all create 100 2718 loop geom
    compute pairs all rdf 20 1 1 2 1 * 2 * *
    compute near all coord/atom cutoff 4.5 1 *)",
      "c_pairs[*]", "c_near[*]", {"rdf", "coord/atom"});
}

TEST_P(Structure, WorksInTwoDimensions) {
  expect_same_structure(R"(
    dimension 2
    lattice hex 0.8
    region box block 0 14 0 8 -0.1 0.1
    create_box 1 box
    create_atoms 1 box
    mass 1 1
    displace_atoms all random 0.05 0.05 0 4711
    velocity all create 1.5 2718 loop geom
    pair_style lj/cut 2.5
    pair_coeff * * 1 1
    fix move all nve
    compute pairs all rdf 20
    compute symmetry all centro/atom 12)",
                        "c_pairs[*]", "c_symmetry", {"rdf", "centro/atom"});
}

TEST_P(Structure, StaysOnTheHostWhereTheDeviceCannotFollow) {
  run_and_compare(device_, melt + R"(
    comm_modify cutoff 3.5
    compute axes all centro/atom fcc axes yes
    compute far all adf 10 1 2 2 2.0 3.0 0 1.3)",
                  "c_far[*]", "c_axes[1]");
  const std::string log = device_.log();
  const std::size_t start = log.rfind("on device:");
  EXPECT_THAT(log.substr(start, log.find('\n', start) - start), Not(HasSubstr("compute")));
}

MDACCEL_INSTANTIATE(Structure, Precision::full);

}  // namespace
}  // namespace mdaccel::test
