// Atoms on top of each other, where a style allows that.
#include "tests/support/beside_cpu.h"

namespace mdaccel::test {
namespace {

// Atoms 1 and 2 are `distance` apart, among two more.
std::string close_pair(const std::string& distance) {
  return R"(
    units metal
    atom_style full
    region box block 0 14 0 14 0 14
    create_box 2 box bond/types 1 extra/bond/per/atom 1 extra/special/per/atom 1
    mass * 10.0
    create_atoms 1 single 3 4 5
    create_atoms 2 single $(3+0.6*)" +
         distance + ":%.17g) $(4+0.8*" + distance + R"(:%.17g) 5
    create_atoms 1 single 5.5 4.2 5.7
    create_atoms 2 single 2.1 6.3 4.1
    set type 1 charge 1.5
    set type 2 charge -1.5
    comm_modify vel yes
  )";
}

class ClosePairs : public OnTarget {
 protected:
  /// `noise` is what rounding may do to the CPU's own forces and energy.
  static void compare(const std::string& input, double noise = 0) {
    Lammps cpu;
    Lammps device(GetParam());
    for (Lammps* lammps : {&cpu, &device}) lammps->run(input + "\npair_modify table 0\nrun 0");
    const std::vector<double> expected = cpu.per_atom("f");
    const double limit = noise + GetParam().tolerance() * *std::max_element(expected.begin(), expected.end());
    EXPECT_THAT(device.per_atom("f"), testing::Pointwise(testing::DoubleNear(limit), expected));
    EXPECT_NEAR(device.thermo("pe"), cpu.thermo("pe"), noise + GetParam().tolerance() * std::abs(cpu.thermo("pe")));
    EXPECT_THAT(device.log(), testing::Not(testing::HasSubstr("in double precision")));
  }

  static constexpr const char* splitting = "\nkspace_style ewald 1e-3\nkspace_modify gewald 0.3 compute no";
};

TEST_P(ClosePairs, SoftPotentialsAreFiniteAtZero) {
  for (const std::string& style : std::vector<std::string>{
           "soft 4\npair_coeff * * 2", "gauss 4\npair_coeff * * 2 0.3", "dpd 0 4 1\npair_coeff * * 2 1",
           "lj/cut/coul/cut/soft 2 0.5 10 4\npair_coeff * * 0.1 2.5 0.4",
           std::string("lj/cut/coul/long/soft 2 0.5 10 4\npair_coeff * * 0.1 2.5 0.4") + splitting}) {
    SCOPED_TRACE(style);
    compare(close_pair("0") + "pair_style " + style);
  }
}

// The CPU style divides by 0 there.
TEST_P(ClosePairs, SmearedChargesGoSmoothlyToZeroDistance) {
  const std::string smeared = std::string("pair_style coul/slater/long 1.5 4\npair_coeff * *") + splitting;
  compare(close_pair("0.02") + smeared, 1e-10);
  compare(close_pair("0.35") + smeared);
  Lammps near;
  Lammps on_top(GetParam());
  near.run(close_pair("1e-3") + smeared + "\nrun 0");
  on_top.run(close_pair("0") + smeared + "\nrun 0");
  EXPECT_NEAR(on_top.thermo("pe"), near.thermo("pe"), 1e-2);
  EXPECT_TRUE(std::isfinite(on_top.thermo("fnorm")));
}

// The CPU takes 1 from a number near 1, and divides by the distance or its square.
TEST_P(ClosePairs, CoresMaySitOnTheirShells) {
  const std::string born = "pair_coeff * * 900 0.3 0 10 5";
  for (const std::string& style : {std::string("coul/long/cs 4\npair_coeff * *") + splitting,
                                   "born/coul/long/cs 4\n" + born + splitting, "born/coul/wolf/cs 0.3 4\n" + born}) {
    for (const auto& [distance, noise] :
         {std::pair("0", 1e-4), std::pair("1e-6", 1e-2), std::pair("1e-3", 1e-8), std::pair("0.1", 1e-12)}) {
      SCOPED_TRACE(style + " at " + distance);
      compare(close_pair(distance) +
                  "bond_style harmonic\nbond_coeff 1 30 0\ncreate_bonds single/bond 1 1 2\npair_style " + style,
              noise);
    }
  }
}

TEST_P(ClosePairs, OverlappingColloidsAreTheCpusError) {
  for (const auto& [diameters, message] :
       {std::pair("2 1", "Overlapping large/large"), std::pair("3 0", "Overlapping small/large")}) {
    Lammps device(GetParam());
    const std::string input =
        close_pair("1.2") + "pair_style colloid 4\npair_coeff * * 1 1 0 0\npair_coeff 1 2 1 1 " + diameters;
    EXPECT_THAT([&] { device.run(input + "\nrun 0"); }, fails_saying(message));
  }
}

MDACCEL_INSTANTIATE(ClosePairs, Precision::mixed, Precision::full);

}  // namespace
}  // namespace mdaccel::test
