// REBO and AIREBO in disorder, where many bonds are half broken and every term and spline is at work.
#include <fstream>
#include <regex>

#include "atom.h"
#include "tests/support/engine.h"
#include "tests/support/resident_fixes.h"

namespace mdaccel::test {
namespace {

using testing::HasSubstr;

const std::string in_metal_units = "units metal\natom_modify map yes\n";

// A quarter of the sites are empty. Types 1 and 3 are carbons, and type 2 is hydrogen.
const std::string soot = R"(
  lattice diamond 3.6
  region box block 0 3 0 3 0 3
  create_box 3 box
  create_atoms 1 box
  delete_atoms random fraction 0.25 yes all NULL 3141
  variable kind atom id%3+1
  set group all type v_kind
  mass * 12
  mass 2 2
  displace_atoms all random 0.28 0.28 0.28 1618 units box
  velocity all create 3000 2718 loop geom
  timestep 0.0002
  thermo 10
)";

const std::string airebo = "pair_style airebo 3.0\npair_coeff * * CH.airebo C H C\n";

const std::string tallies = R"(
  compute energy all pe/atom
  compute stress all stress/atom NULL virial
  compute sums all reduce sum c_energy c_stress[1]
  thermo_style custom step pe press c_sums[*]
)";

class Hydrocarbons : public ResidentFixes {
 protected:
  void start(const std::string& input) { both("clear\n" + in_metal_units + input); }

  static double tolerance() { return GetParam().precision == Precision::full ? 1e-9 : 2e-5; }

  void expect_same_forces_and_tallies() {
    both(tallies + "run 0 post no");
    for (const auto& [name, width] : {std::pair("f", 3), std::pair("c_energy", 1), std::pair("c_stress", 6)})
      EXPECT_LT(relative_error(device_.per_atom(name, width), cpu_.per_atom(name, width)), tolerance()) << name;
    for (const char* total : {"evdwl", "ecoul", "press"})
      EXPECT_NEAR(device_.thermo(total), cpu_.thermo(total), tolerance() * std::abs(cpu_.thermo(total))) << total;
  }

  /// Writes a copy of CH.airebo in which one line has another number, and returns its name.
  std::string file_with(const std::string& name, const std::string& value) {
    const std::filesystem::path path = folder_.path() / (name + ".airebo");
    std::ofstream(path) << std::regex_replace(text_of(lammps_source() / "potentials/CH.airebo"),
                                              std::regex("\n[0-9.]+[ \t]+" + name), "\n" + value + " " + name);
    return path;
  }

  TemporaryFolder folder_;
};

TEST_P(Hydrocarbons, EveryFileAndFlagGivesTheThreeTerms) {
  const std::vector<std::pair<std::string, std::string>> styles{
      {"rebo", "potentials/CH.rebo"},
      {"airebo 3.0 1 1", "potentials/CH.airebo"},
      {"airebo 2.5 1 0", "potentials/CH.airebo"},
      {"airebo 3.0 0 1", "potentials/CH.airebo"},
      // The first taper reaches the pairs that are three bonds apart, and the second never sets in.
      {"airebo 2.0 1 1 1.1", "potentials/CH.airebo"},
      {"airebo 1.1 1 1 2.0", "potentials/CH.airebo"},
      {"airebo/morse 3.5", "potentials/CH.airebo-m"}};
  for (const auto& [style, file] : styles) {
    SCOPED_TRACE(style);
    const std::string name = style.substr(0, style.find(' '));
    start(soot + fmt::format("pair_style {}\npair_coeff * * {} C H C\ncompute terms all pair {}", style,
                             (lammps_source() / file).string(), name));
    expect_same_forces_and_tallies();
    expect_resident("fix move all nve", {"c_terms", "c_terms[1]", "c_terms[2]", "c_terms[3]"});
    expect_on_device("pair " + name);
  }
}

// Floats cannot resolve so short a step. EveryPairStyle takes a longer one with them.
using HydrocarbonsInDoubles = Hydrocarbons;
MDACCEL_INSTANTIATE(HydrocarbonsInDoubles, Precision::full);

TEST_P(HydrocarbonsInDoubles, ForcesAreTheSlopeOfTheEnergy) {
  start(soot + airebo + "thermo_modify norm no\nrun 0 post no");
  const std::vector<double> forces = device_.per_atom("f");
  LAMMPS_NS::Atom& atom = *engine_of(device_).atom;
  const auto energy_after = [&](int id, int axis, double distance) {
    atom.x[atom.map(id)][axis] += distance;
    device_.run("run 0 post no");
    return device_.thermo("pe");
  };
  constexpr double step = 1e-5;
  for (int id = 1; id <= atom.nlocal; id += 4) {
    const int axis = id / 4 % 3;
    const double ahead = energy_after(id, axis, step);
    const double slope = (ahead - energy_after(id, axis, -2 * step)) / (2 * step);
    energy_after(id, axis, step);
    EXPECT_NEAR(forces[3 * (id - 1) + axis], -slope, 1e-5) << "atom " << id;
  }
}

TEST_P(Hydrocarbons, ShareABoxWithOtherStyles) {
  const std::string beside = "pair_style hybrid airebo 3.0 lj/cut 4.0\npair_coeff * * airebo CH.airebo C H ";
  // In the second, another style takes the place of the bonds between two kinds of carbon.
  for (const char* rest : {"NULL\npair_coeff * 3 lj/cut 0.01 1.2\n", "C\npair_coeff 1 3 lj/cut 0.01 1.2\n"}) {
    SCOPED_TRACE(rest);
    start(soot + beside + rest);
    expect_same_forces_and_tallies();
    expect_resident("fix move all nve");
    expect_on_device("pair airebo");
  }
}

TEST_P(Hydrocarbons, FollowExclusions) {
  start(soot + airebo + "group some id 1:60\nneigh_modify exclude group some some exclude type 2 3");
  expect_same_forces_and_tallies();
  expect_resident("fix move all nve");
}

TEST_P(Hydrocarbons, BondToTheirOwnImagesInATinyBox) {
  start(R"(
    boundary p p f
    region box prism 0 1.8 0 3.1 0 9 0.4 0 0
    create_box 3 box
    create_atoms 1 single 0.1 0.2 4.0
    create_atoms 3 single 0.9 1.5 4.3
    create_atoms 1 single 0.6 2.4 5.5
    create_atoms 2 single 0.3 0.1 2.9
    mass * 12
    timestep 0.0002
  )" + airebo);
  expect_resident("fix move all nve");
}

// Two paths through a ring of three can share a half-broken bond. Which of them counts shows in the atoms' stress.
TEST_P(Hydrocarbons, ChooseAmongEqualPathsAsTheCpuDoes) {
  start(soot + R"(
    displace_atoms all random 0.3 0.3 0.3 577 units box
    change_box all triclinic xy final 2 xz final -3 yz final 1 remap
    pair_style airebo 3.0
    pair_coeff * * CH.airebo C C C)");
  expect_same_forces_and_tallies();
  // The device makes its own ghosts only after the set-up.
  both("neigh_modify check no\nfix move all nve\nrun 2");
  EXPECT_LT(relative_error(device_.per_atom("c_stress", 6), cpu_.per_atom("c_stress", 6)), tolerance());
}

TEST_P(Hydrocarbons, ListsGrowUnderCompression) {
  start(soot + airebo + "change_box all x scale 1.4 y scale 1.4 z scale 1.4 remap\nfix move all nve");
  expect_resident("fix press all deform 1 x scale 0.6 y scale 0.6 z scale 0.6");
}

// The CPU's list reaches so far that it has these bonds all the same. Its ghosts' lists do not, so there are no ghosts.
TEST_P(Hydrocarbons, LoseNoBondToRareRebuilds) {
  start("boundary m m m\n" + soot + airebo + "neighbor 0.05 bin\nneigh_modify every 15 check no");
  expect_resident("fix move all nve");
}

// The projectile covers 0.5 A in a step, and starts far beyond any list of bonds.
TEST_P(Hydrocarbons, LoseNoBondToAFastAtom) {
  for (const std::string style : {"rebo\npair_coeff * * CH.rebo", "airebo 3.0\npair_coeff * * CH.airebo"}) {
    start(R"(
      boundary f f f
      region box block -20 20 -20 20 -20 20
      create_box 1 box
      create_atoms 1 single 0 0 0
      create_atoms 1 single 1.3 0 0
      create_atoms 1 single 0.2 5.9 0
      mass 1 12
      set atom 3 vy -500
      timestep 0.001
      neighbor 0.3 bin
      neigh_modify delay 10
      fix move all nve
      pair_style )" +
          style + " C\nrun 9 post no");
    EXPECT_LT(relative_error(device_.per_atom("f", 3), cpu_.per_atom("f", 3)), 10 * tolerance()) << style;
  }
}

TEST_P(Hydrocarbons, AreMinimizedOnTheDevice) {
  start(soot + airebo + "minimize 0 0 12 100");
  EXPECT_EQ(steps_with_copies(), 1);
  expect_on_device("pair airebo");
  expect_same_value("pe");
}

TEST_P(Hydrocarbons, TakeASwitchWithoutWidth) {
  start(soot + "pair_style airebo 3.0\npair_coeff * * " + file_with("rcmin_CC", "2.0") + " C H C");
  expect_same_forces_and_tallies();
  expect_on_device("pair airebo");
}

TEST_P(Hydrocarbons, SayWhyTheyStayOnTheHost) {
  start(soot + "pair_style airebo 3.0\npair_coeff * * " + file_with("rcLJmin_CC", "1.9") + " C H C\nrun 0 post no");
  EXPECT_THAT(device_.log(), HasSubstr("pair airebo is on the host because a switch of the dispersion"));
  const std::string with_room = "create_box 3 box bond/types 1 extra/bond/per/atom 1 extra/special/per/atom 4";
  start("atom_style bond\n" + std::regex_replace(soot, std::regex("create_box 3 box"), with_room) + airebo +
        "bond_style zero\nbond_coeff *\ncreate_bonds single/bond 1 1 2\nrun 0 post no");
  EXPECT_THAT(device_.log(), HasSubstr("pair airebo is on the host because special_bonds of 0 for its own atoms"));
  both("special_bonds lj/coul 1 1 1");
  expect_same_forces_and_tallies();
  expect_on_device("pair airebo");
}

TEST_P(Hydrocarbons, StopWhereAnAtomHasTooManyBonds) {
  start(soot + airebo + "change_box all x scale 0.45 y scale 0.45 z scale 0.45 remap\npair_style rebo");
  EXPECT_THAT([&] { device_.run("pair_coeff * * CH.rebo C C C\nrun 0"); }, fails_saying("more than 28 neighbors"));
}

MDACCEL_INSTANTIATE(Hydrocarbons, Precision::full, Precision::mixed);

}  // namespace
}  // namespace mdaccel::test
