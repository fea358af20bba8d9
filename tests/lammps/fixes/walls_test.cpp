// The walls of regions, tables and particles with a size, against the CPU's.
#include "tests/support/resident_fixes.h"
#include "tests/support/wall_table.h"

namespace mdaccel::test {
namespace {

using testing::HasSubstr;

class Walls : public ResidentFixes {
 protected:
  /// Checks that a run stops with the CPU's message, and that the device found the fault on the same step.
  void expect_same_fault(const std::string& input, const std::string& message) {
    both(input);
    EXPECT_THAT([&] { cpu_.run("run 100"); }, fails_saying(message));
    const auto step = static_cast<long>(cpu_.thermo("step"));
    EXPECT_THAT([&] { device_.run("run 100"); },
                testing::ThrowsMessage<std::runtime_error>(
                    testing::AllOf(HasSubstr(message), HasSubstr("(step " + std::to_string(step) + ", atom 1)"))));
    both("clear");
  }

  InScratchFolder folder_;
};

// The atoms fill 0 to 8.4, and the box reaches from -3.36 to 11.76 along x and y.
const std::string liquid_in_a_duct = liquid + R"(
  change_box all boundary f f p x delta -2 2 y delta -2 2
  fix 1 all nve
)";

const std::string colloids_in_a_slit = R"(
  atom_style sphere
  atom_modify map yes
  boundary p p f
  lattice sc 0.5 origin 0.5 0.5 0.5
  region box block 0 5 0 5 0 4
  create_box 1 box
  create_atoms 1 box
  variable size atom 0.3+0.002*id
  set group all diameter v_size mass 1
  pair_style lj/cut 2.5
  pair_coeff * * 1 1
  velocity all create 1 2718 loop geom
  thermo 10
  fix 1 all nve
)";

// One atom flies toward z = 0, from z = 1.
std::string atom_flying_down(const std::string& atom_style = "atomic\n", const std::string& size = "mass 1 1\n") {
  return "atom_style " + atom_style + R"(
    boundary p p f
    region box block 0 8 0 8 -4 4
    create_box 1 box
    create_atoms 1 single 4 4 1
    pair_style lj/cut 2.5
    pair_coeff * * 1 1
    fix 1 all nve
  )" + size +
         "velocity all set 0 0 -9.7\n";
}

TEST_P(Walls, RegionWithEachPotential) {
  both(liquid_in_a_duct + "region pipe cylinder z 4.2 4.2 7 INF INF units box");
  for (const char* potential :
       {"lj93 1 1.1 2.5", "lj126 0.5 0.9 2.5", "lj1043 0.3 0.9 2.5", "morse 1 2 1.1 2.5", "harmonic 5 0 2.5"}) {
    SCOPED_TRACE(potential);
    expect_resident(std::string("fix pipe all wall/region pipe ") + potential + "\nfix_modify pipe energy yes",
                    {"f_pipe", "f_pipe[1]", "f_pipe[2]"});
    expect_on_device("fix wall/region");
    both("unfix pipe");
  }
}

TEST_P(Walls, RegionThatTurnsShrinksAndFeelsItsOwnLoad) {
  expect_resident(liquid_in_a_duct + R"input(
    variable angle equal 0.002*step
    variable width equal 9.7-0.005*step
    variable yield equal 0.001*f_duct[1]
    region duct block -1.2 v_width -1.2 v_width -20 20 units box rotate v_angle 4 4 0 0 0 1 move v_yield NULL NULL
    fix duct all wall/region duct harmonic 2 0 2)input",
                  {"f_duct", "f_duct[1]", "f_duct[2]"});
  expect_on_device("fix wall/region");
}

TEST_P(Walls, RegionInAMinimization) {
  both(liquid_in_a_duct + R"(
    region pipe cylinder z 4.2 4.2 7 INF INF units box
    fix pipe one wall/region pipe lj93 1 1.1 2.5
    fix_modify pipe energy yes
    thermo_style custom step pe f_pipe
    minimize 0 0 5 100)");
  expect_on_device("fix wall/region");
  expect_same_atoms();
  expect_same_value("f_pipe");
}

TEST_P(Walls, RegionWithACornerAtInfinityStaysOnTheHost) {
  expect_resident(liquid_in_a_duct + R"(
    region duct block -1.2 8.7 -1.2 8.7 INF INF units box open 5 open 6
    fix duct all wall/region duct harmonic 2 0 2)",
                  {"f_duct"}, 30);
  EXPECT_THAT(device_.log(), HasSubstr("a corner at INF in region duct"));
}

TEST_P(Walls, Colloids) {
  expect_resident(colloids_in_a_slit + R"input(
    variable hamaker equal 10+0.1*step
    region lid plane 0 0 5.4 0 0 -1 units box
    fix floor all wall/colloid zlo -0.2 v_hamaker 1 2.5 units box
    fix lid all wall/region lid colloid 10 0.5 2.5
    fix_modify floor energy yes)input",
                  {"f_floor", "f_floor[1]", "f_lid", "f_lid[3]"});
  expect_on_device("fix wall/colloid");
  expect_on_device("fix wall/region");
}

TEST_P(Walls, Tables) {
  expect_resident(liquid_in_a_duct + write_wall_table + R"input(
    variable piston equal ramp(-1.7,-1.4)
    fix x all wall/table linear 7 xlo v_piston wall.table WALL 2.8 xhi 9 wall.table WALL 3 units box
    fix y one wall/table spline 9 ylo -1.5 wall.table WALL 2.4 units box
    fix_modify y energy yes)input",
                  {"f_x", "f_x[1]", "f_x[2]", "f_y", "f_y[1]"});
  expect_on_device("fix wall/table");
}

TEST_P(Walls, StopTheRunWithTheCpusMessages) {
  const std::string outside = "Particle outside surface of region used in fix wall/region";
  const std::string above = "region above block INF INF INF INF 0 INF\n";
  const std::string sphere = atom_flying_down("sphere\n", "set atom 1 diameter 1 mass 1\n");
  expect_same_fault(atom_flying_down() + above + "fix w all wall/region above harmonic 1 0 1", outside);
  expect_same_fault(sphere + above + "fix w all wall/region above colloid 0 1 2", outside);
  expect_same_fault(sphere + "fix w all wall/colloid zlo 0 0 1 2", "Particle on or inside fix wall surface");
  const std::string table = atom_flying_down() + write_wall_table;
  expect_same_fault(table + "fix w all wall/table linear 50 zlo 0 wall.table WALL 2",
                    "Particle / wall distance < table inner cutoff: 0.4");
  expect_same_fault(table + "fix w all wall/table linear 4 zlo 0 wall.table WALL 2",
                    "Particle on or inside fix wall/table surface");
}

TEST_P(Walls, AnAtomExactlyOnARegionsSurfaceIsAnError) {
  expect_same_fault(atom_flying_down() + R"(
    velocity all set 0 0 0
    variable rise equal step/8
    region above block INF INF INF INF 0 INF move NULL NULL v_rise
    fix w all wall/region above harmonic 0 0 1)",
                    "Particle outside surface of region used in fix wall/region");
}

MDACCEL_INSTANTIATE(Walls, Precision::full);

}  // namespace
}  // namespace mdaccel::test
