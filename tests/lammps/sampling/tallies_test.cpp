// Per-atom energy and stress, heat flux, the styles' own energies, and the interaction between groups.
#include "tests/support/resident_fixes.h"

namespace mdaccel::test {
namespace {

using testing::HasSubstr;

// 300 beads with a net charge and every kind of bonded term.
std::string tallied_chains(const std::string& changes = "") {
  return "variable rows index 5\n" + part("chains") + changes + R"(
    set atom 1*7 charge 0.4
    group some molecule 1:20
    group more molecule 15:35
    special_bonds lj 0 0 0 coul 0 0.2 0
    pair_style lj/charmm/coul/long 2.0 2.5 3.0
    pair_coeff * * 1.0 1.0 0.8 0.9
    pair_modify table 0
    bond_style harmonic
    bond_coeff * 200 1.0
    angle_style harmonic
    angle_coeff * 30 112
    dihedral_style charmm
    dihedral_coeff * 1.3 2 180 0.5
    improper_style cvff
    improper_coeff * 1.0 -1 2
    kspace_style pppm 1e-4
    kspace_modify mesh 8 9 10
    thermo 10
  )";
}

const std::string tallied_slab = liquid + R"(
  change_box all z delta -1.5 1.5 boundary p p f units box
  fix move all nve
  fix walls all wall/lj126 zlo EDGE 1 1 2.5 zhi EDGE 1 1.2 2.5
  fix_modify walls virial yes energy yes
)";

class Tallied : public ResidentFixes {
 protected:
  /// Defines a heat flux from pe/atom and a stress with these commands, and returns its columns. A flux weighs each
  /// atom with its own velocity, so it shows a wrong value on any one.
  std::vector<std::string> flux_of(const std::string& energy, const std::string& stress) {
    const std::string id = std::to_string(++fluxes_);
    computes_ += "\ncompute k" + id + " all ke/atom\ncompute e" + id + " " + energy + "\ncompute s" + id + " " +
                 stress + "\ncompute j" + id + " all heat/flux k" + id + " e" + id + " s" + id;
    return {"c_j" + id + "[1]", "c_j" + id + "[2]", "c_j" + id + "[3]", "c_j" + id + "[4]"};
  }

  static std::vector<std::string> interaction(const std::string& id) {
    return {"c_" + id, "c_" + id + "[1]", "c_" + id + "[3]"};
  }

  /// Runs 30 steps, and compares the columns' averages over six of them.
  void expect_samples(const std::string& input, const std::vector<std::vector<std::string>>& groups_of_columns,
                      long copies = 1) {
    std::string fix = "\nfix samples all ave/time 5 6 30";
    std::vector<std::string> averages;
    for (const std::vector<std::string>& columns : groups_of_columns) {
      for (const std::string& column : columns) {
        fix += " " + column;
        averages.push_back("f_samples[" + std::to_string(averages.size() + 1) + "]");
      }
    }
    expect_resident(input + std::exchange(computes_, "") + fix, {}, copies);
    for (const std::string& average : averages) expect_same_value(average);
    if (copies == 1) {
      EXPECT_THAT(device_.log(), HasSubstr("on host: none\n"));
    }
  }

  /// After a run the CPU styles add up the tallies, which the device must have handed over.
  void expect_same_rows(const std::string& compute, int width) {
    EXPECT_LT(relative_error(device_.per_atom(compute, width), cpu_.per_atom(compute, width)), drift_tolerance())
        << compute;
  }

 private:
  std::string computes_;
  int fluxes_ = 0;
};

TEST_P(Tallied, EachKindOfTermReachesTheHeatFluxOfMolecules) {
  const std::vector<std::vector<std::string>> fluxes{
      flux_of("all pe/atom", "all stress/atom NULL"),
      flux_of("some pe/atom pair", "more stress/atom NULL virial"),
      flux_of("all pe/atom kspace", "all stress/atom NULL fix"),
      flux_of("all pe/atom dihedral bond", "all stress/atom NULL kspace improper"),
      flux_of("all pe/atom angle improper fix",
              "all centroid/stress/atom NULL ke pair bond angle dihedral improper fix"),
      flux_of("all pe/atom fix", "some centroid/stress/atom NULL angle")};
  expect_samples(tallied_chains() + R"(
    group ends id 1:300:6 2:300:6
    fix stiff ends shake 1e-10 100 0 b 1 2
    fix move all npt temp 2 2 0.5 iso 1 1 2)",
                 fluxes);
  for (const char* style : {"angle harmonic", "improper cvff", "fix shake", "compute pe/atom", "compute stress/atom",
                            "compute centroid/stress/atom", "compute heat/flux"})
    expect_on_device(style);
  expect_same_rows("c_e1", 1);
  expect_same_rows("c_s3", 6);
  expect_same_rows("c_s5", 9);
}

// A small system gets these threads by itself only on a GPU. The vacancies and the heat give atoms uneven numbers of
// bonds.
TEST_P(Tallied, FourThreadsShareTheBondsOfAThreeBodyCenter) {
  for (const char* style : {"tersoff\npair_coeff * * Si.tersoff Si", "sw\npair_coeff * * Si.sw Si"}) {
    Lammps cpu;
    Lammps device(GetParam(), "tpa 4");
    for (Lammps* lammps : {&cpu, &device}) {
      lammps->run(std::string(R"(
        units metal
        atom_modify map yes
        lattice diamond 5.0
        region box block 0 3 0 3 0 3
        create_box 1 box
        create_atoms 1 box
        mass 1 28.085
        delete_atoms random count 9 yes all NULL 7
        displace_atoms all random 0.3 0.3 0.3 4711 units box
        velocity all create 3000 2718 loop geom
        pair_style )") +
                  style + R"(
        neighbor 0.5 bin
        fix move all nve
        compute kinetic all ke/atom
        compute energy all pe/atom
        compute stress all stress/atom NULL virial
        compute flux all heat/flux kinetic energy stress
        fix samples all ave/time 5 4 20 c_flux[*]
        run 20)");
    }
    for (const char* value : {"f_samples[1]", "f_samples[3]", "f_samples[5]", "pe", "press"})
      EXPECT_NEAR(device.evaluate(value) / cpu.evaluate(value), 1, drift_tolerance()) << style << value;
    EXPECT_LT(relative_error(device.per_atom("f"), cpu.per_atom("f")), drift_tolerance()) << style;
  }
}

TEST_P(Tallied, StressHoldsTheFixesVirialsAndLeavesOutABias) {
  const std::vector<std::vector<std::string>> fluxes{
      flux_of("all pe/atom", "all stress/atom NULL fix"), flux_of("one pe/atom", "all stress/atom across"),
      flux_of("all pe/atom", "two centroid/stress/atom drifting"), flux_of("all pe/atom", "all stress/atom layers ke")};
  expect_samples(tallied_slab + R"(
    fix push two addforce 1 0.5 0
    fix_modify push virial yes
    compute across all temp/partial 1 0 1
    compute drifting two temp/com
    compute layers all temp/profile 1 1 0 z 4
    fix bath all temp/berendsen 2 2 0.1
    fix_modify bath temp layers)",
                 fluxes);
  expect_same_rows("c_s1", 6);
}

TEST_P(Tallied, StressHoldsWhatFixesTalliedOnTheHostOrOnAnEarlierStep) {
  const std::vector<std::string> flux = flux_of("all pe/atom", "all stress/atom NULL fix");
  expect_samples(tallied_slab + R"(
    compute earlier all stress/atom NULL fix
    variable shove atom 0.05*c_earlier[1]
    fix shove all addforce v_shove 0 0
    fix late two addforce 1 0.5 0
    fix_modify late virial yes
    fix rare one addforce 0 1 0 every 2
    fix_modify rare virial yes)",
                 {flux}, 30);
}

TEST_P(Tallied, OutlastsHostCodeThatCallsThePairStyle) {
  const std::vector<std::string> flux = flux_of("all pe/atom", "all stress/atom NULL");
  expect_samples(tallied_slab + R"(
    variable change equal 0.5
    compute trial all fep 2.0 pair lj/cut epsilon 1 1 v_change)",
                 {{"c_trial[1]"}, flux}, 6);
}

TEST_P(Tallied, AMinimizationSamplesItsIterations) {
  both(tallied_slab + R"(
    compute energy all pe/atom
    compute stress all stress/atom NULL virial
    compute squares all reduce sumsq c_energy c_stress[3]
    compute between one group/group two
    thermo_style custom step c_squares[*] c_between
    thermo_modify norm no format float %.0f
    thermo 4
    minimize 0 0 10 100)");
  const std::string line = R"(^ *8 +(\d+) +(\d+) +(-?\d+))";
  EXPECT_EQ(cpu_.last_numbers(line).size(), 3U);
  EXPECT_EQ(device_.last_numbers(line), cpu_.last_numbers(line));
  EXPECT_EQ(steps_with_copies(), 1);
}

TEST_P(Tallied, StylesGiveTheirOwnEnergies) {
  expect_samples(tallied_chains() + R"(
    bond_style hybrid harmonic zero
    bond_coeff 1 harmonic 200 1.0
    bond_coeff 2 zero
    angle_style hybrid harmonic
    angle_coeff * harmonic 30 112
    dihedral_style hybrid charmm
    dihedral_coeff * charmm 1.3 2 180 0.5
    improper_style hybrid cvff
    improper_coeff * cvff 1.0 -1 2
    fix move all nve
    compute pairs all pair lj/charmm/coul/long
    compute charges all pair lj/charmm/coul/long ecoul
    compute bonds all bond
    compute angles all angle
    compute dihedrals all dihedral
    compute impropers all improper)",
                 {{"c_pairs", "c_charges", "c_bonds[1]", "c_angles[1]", "c_dihedrals[1]", "c_impropers[1]"}});
  for (const char* kind : {"pair", "bond", "angle", "dihedral", "improper"})
    expect_on_device(std::string("compute ") + kind);
}

TEST_P(Tallied, GroupsInteractThroughPairsAndAMesh) {
  expect_samples(tallied_chains("change_box all triclinic xy final 0.6 yz final -0.4 remap units box") + R"(
    region slab block 2 6 INF INF INF INF units box
    group passing dynamic all region slab every 5
    fix move all npt temp 2 2 0.5 iso 1 1 2
    compute whole some group/group more kspace yes
    compute inter some group/group all molecule inter
    compute intra passing group/group more molecule intra
    compute waves more group/group some pair no kspace yes boundary no)",
                 {interaction("whole"), interaction("inter"), interaction("intra"), interaction("waves")});
  expect_on_device("compute group/group");
}

TEST_P(Tallied, GroupsInteractInASlabUnderEwald) {
  expect_samples(tallied_chains("change_box all z delta -2 2 boundary p p f units box") + R"(
    kspace_style ewald 1e-2
    kspace_modify slab 2
    fix move all nve
    compute whole some group/group more kspace yes)",
                 {interaction("whole")});
}

TEST_P(Tallied, GroupsFeelEachSubStyleButNoFriction) {
  expect_samples(liquid + R"(
    comm_modify vel yes
    pair_style hybrid/overlay lj/cut 2.5 dpd 0 1.5 7
    pair_coeff * * lj/cut 1 1
    pair_coeff 1 2 dpd 10 4.5
    fix move all nve
    compute between one group/group two)",
                 {interaction("between")});
}

TEST_P(Tallied, GroupsInteractOnTheHostWhereTheCpuDepartsFromItsForces) {
  expect_samples(liquid + R"(
    fix move all nve
    fix stretch all deform 1 x erate 0.05
    compute between one group/group two)",
                 {interaction("between")}, 6);
}

MDACCEL_INSTANTIATE(Tallied, Precision::full);

}  // namespace
}  // namespace mdaccel::test
