// What LAMMPS's references leave out.
#include <fstream>

#include "tests/support/beside_cpu.h"

namespace mdaccel::test {
namespace {

using testing::HasSubstr;

constexpr const char* diamond = R"(
  units metal
  lattice diamond 5.0
  region box block 0 2 0 2 0 2
  create_box 2 box
  create_atoms 1 box
  set group all type/ratio 2 0.5 3
  mass * 28.0
  displace_atoms all random 0.1 0.1 0.1 17 units box
  fix 1 all nve
)";

using PairStyles = BesideCpu;

TEST_P(PairStyles, ManyBodyStylesTakeNewtonOffAndTheHostsLists) {
  const std::string input = std::string(diamond) + "pair_style tersoff\npair_coeff * * SiC.tersoff Si C\nrun 10";
  cpu_.run(input);
  Lammps offloaded(GetParam(), "newton off neigh no");
  offloaded.run(input);
  expect_same_atoms(offloaded);
  EXPECT_THAT(offloaded.log(), HasSubstr("on device: pair tersoff"));
}

TEST_P(PairStyles, ScatteredForcesRepeatBitForBit) {
  const std::string input = std::string(diamond) + "pair_style tersoff\npair_coeff * * SiC.tersoff Si C\nrun 30";
  Lammps again(GetParam());
  device_.run(input);
  again.run(input);
  EXPECT_EQ(again.per_atom("v"), device_.per_atom("v"));
}

TEST_P(PairStyles, AFileWhoseTwoEntriesForAPairDifferStaysOnTheHost) {
  const TemporaryFolder folder;
  const std::string path = folder.path() / "lopsided.sw";
  std::ofstream file(path);
  for (const char* triplet : {"A A A", "A A B", "A B A", "A B B", "B A A", "B A B", "B B A", "B B B"}) {
    file << triplet << (triplet[0] == 'A' ? " 2.1" : " 2.3") << " 2.0951 1.8 21 1.2 -0.33 7.05 0.6 4 0 0\n";
  }
  file.close();
  both(std::string(diamond) + "pair_style sw\npair_coeff * * " + path + " A B\nrun 5");
  expect_same_atoms();
  EXPECT_THAT(device_.log(), HasSubstr("on host: pair sw"));
}

TEST_P(PairStyles, ManyBodyAtomsOnTopOfEachOtherAreAnError) {
  device_.run(std::string(diamond) + R"(
    create_atoms 1 single 1 1 0.3 units box
    create_atoms 1 single 1 1 0.3 units box
    pair_style sw
    pair_coeff * * Si.sw Si Si)");
  EXPECT_THAT([&] { device_.run("run 0"); }, fails_saying("atoms on top of each other"));
}

TEST_P(PairStyles, APairInsideItsTableIsTheCpusError) {
  const TemporaryFolder folder;
  const std::string path = folder.path() / "soft.table";
  cpu_.run(std::string(fluid) + "pair_style soft 2.5\npair_coeff * * 0.1\npair_write 1 1 100 r 0.7 2.5 " + path +
           " SOFT\nclear");
  both(fluid + ("pair_style table linear 100\npair_coeff * * " + path) + " SOFT\nfix 1 all nve\nthermo 1\nrun 0");
  for (Lammps* lammps : {&cpu_, &device_}) {
    EXPECT_THAT([&] { lammps->run("run 100"); }, fails_saying("Pair distance < table inner cutoff"));
  }
  EXPECT_EQ(device_.last_numbers("^ +(\\d+) "), cpu_.last_numbers("^ +(\\d+) "));
}

TEST_P(PairStyles, AHybridWithACpuStyleHasTheCpusPressure) {
  both(std::string(diamond) + R"(
    pair_style hybrid/overlay sw gauss 4.0 morse 4.0
    pair_coeff * * sw Si.sw Si Si
    pair_coeff * * gauss 0.5 0.3
    pair_coeff 1 2 morse 0.3 1.4 2.35
    run 5)");
  for (const char* value : {"press", "pxy", "pyz"}) expect_same_value(value);
  both("compute part all pressure NULL pair/hybrid gauss\nthermo_style custom step press c_part\nrun 5");
  for (const char* value : {"press", "c_part"}) expect_same_value(value);
}

TEST_P(PairStyles, ThePressureFollowsAScaleForEachAtom) {
  both(std::string(fluid) + R"(
    variable weight atom 0.5+0.05*x
    pair_style hybrid/scaled v_weight lj/cut 2.5
    pair_coeff * * lj/cut 1 1
    run 0)");
  for (const char* value : {"press", "pxy"}) expect_same_value(value);
}

TEST_P(PairStyles, ThePressureCountsForcesFromBeforeThePairStyle) {
  const std::string slab = std::string("clear\n") + fluid + R"(
    change_box all boundary p p f z delta -0.5 0.5
    fix wall all wall/lj93 zlo EDGE 1 1 2.5 zhi EDGE 1 1 2.5 fld yes
    pair_style )";
  for (const char* pairs : {"gauss 2\npair_coeff * * -3 1\n", "hybrid/overlay gauss 2\npair_coeff * * gauss -3 1\n",
                            "hybrid/scaled 0.5 gauss 2\npair_coeff * * gauss -3 1\n",
                            "hybrid/scaled 0.5 gauss 2 2 zero 2\npair_coeff * * gauss -3 1\npair_coeff * * zero\n"}) {
    // The compute puts gauss on the host.
    for (const char* run : {"run 2", "compute wells all pair gauss\nrun 2"}) {
      SCOPED_TRACE(std::string(pairs) + run);
      both(slab + pairs + run);
      expect_same_value("pzz");
    }
  }
}

TEST_P(PairStyles, SoftAtomsMayCoincide) {
  both(std::string(fluid) + R"(
    create_atoms 1 single 3.3 3.3 3.3 units box
    create_atoms 1 single 3.3 3.3 3.3 units box
    pair_style soft 1.5
    pair_coeff * * 3.0
    fix 1 all nve
    run 0)");
  expect_same_atoms();
  expect_same_value("pe");
}

MDACCEL_INSTANTIATE(PairStyles, Precision::mixed, Precision::full);

}  // namespace
}  // namespace mdaccel::test
