// The walls of regions, tables and particles with a size against the CPU's, and stochastic walls by their statistics.
#include <cmath>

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

// In single precision, the host evaluates group functions.
using WallsWithDoubles = Walls;

TEST_P(WallsWithDoubles, RegionThatFollowsAGroup) {
  expect_resident(liquid_in_a_duct + R"input(
    variable middle equal xcm(one,x)
    region pipe cylinder z v_middle 4.2 7.5 INF INF units box
    fix pipe all wall/region pipe harmonic 2 0 3)input",
                  {"f_pipe", "f_pipe[1]"});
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

TEST_P(Walls, Ellipsoids) {
  expect_resident(R"(
    atom_style ellipsoid
    atom_modify map yes
    boundary f p f
    lattice sc 0.3 origin 0.5 0.5 0.5
    region box block 0 4 0 5 0 4
    create_box 1 box
    create_atoms 1 box
    set group all mass 1 shape 0.5 0.8 1.2 quat/random 5
    pair_style lj/cut 2.5
    pair_coeff * * 1 1
    velocity all create 1 2718 loop geom
    thermo 10
    fix 1 all nve/asphere
    fix w all wall/ees xlo -0.4 2 1 2.5 zhi 6.3 1 0.9 3 units box
    fix_modify w energy yes virial yes)",
                  {"f_w", "f_w[1]", "f_w[2]"});
  expect_on_device("fix wall/ees");
  for (const char* name : {"torque", "angmom"})
    EXPECT_LT(relative_error(device_.per_atom(name), cpu_.per_atom(name)), drift_tolerance()) << name;
}

const std::string walls_with_virials = write_wall_table + R"(
  region pipe cylinder z 4.2 4.2 7 INF INF units box
  fix pipe all wall/region pipe lj93 1 1.1 2.5
  fix x all wall/lj126 xlo -1 1 1 2.5 xhi 9.4 1 1 2.5 units box
  fix y one wall/table linear 7 ylo -1.5 wall.table WALL 2.4 units box
  fix_modify pipe virial yes
  fix_modify x virial yes
  fix_modify y virial yes
)";

TEST_P(Walls, TheirVirialsFeedABarostat) {
  expect_resident(liquid_in_a_duct + walls_with_virials + R"(
    unfix 1
    fix z one wall/harmonic zlo -2 0.5 1 4 units box pbc yes
    fix_modify z virial yes
    fix 1 all nph z 1 1 0.5
    compute of_walls all pressure NULL fix)",
                  {"lz", "c_of_walls[1]", "c_of_walls[2]", "c_of_walls[3]", "c_of_walls[4]"});
  for (const char* style : {"fix wall/region", "fix wall/lj126", "fix wall/table", "fix nph"}) expect_on_device(style);
}

TEST_P(Walls, TheirVirialsAreKeptForEachAtom) {
  both(liquid_in_a_duct + walls_with_virials + R"(
    compute stress all stress/atom NULL fix
    compute total all reduce sum c_stress[1]
    thermo_style custom step c_total
    run 20)");
  for (const char* style : {"fix wall/region", "fix wall/lj126", "fix wall/table"}) expect_on_device(style);
  EXPECT_LT(relative_error(device_.per_atom("c_stress", 6), cpu_.per_atom("c_stress", 6)), drift_tolerance());
}

// A fix that was defined earlier still comes after such a wall, and the pair style's virial counts the wall's forces.
TEST_P(Walls, FldActsBeforeThePairStyle) {
  expect_resident(colloids_in_a_slit + R"(
    group few id 1:10
    fix hold few setforce NULL NULL 0
    fix floor all wall/colloid zlo -0.2 10 1 2.5 units box fld yes
    fix lid all wall/harmonic zhi 5.4 5 1 2.5 units box fld yes)",
                  {"pzz", "pxz", "f_floor", "f_lid[1]", "f_hold[3]"});
  for (const char* style : {"fix wall/colloid", "fix wall/harmonic"}) expect_on_device(style);
  both("unfix lid");
  device_.run("suffix off");
  expect_resident("fix lid all wall/harmonic zhi 5.4 5 1 2.5 units box fld yes", {"pzz", "f_floor"}, 30);
  EXPECT_THAT(device_.log(), HasSubstr("fix wall/colloid is on the host because fld"));
}

// In one step, 8,000 atoms of mass 2 strike the wall at y = 0 with the velocity (3, -4, 1), three quarters of the way.
class StochasticWalls : public OnTarget {
 protected:
  void strike(const std::string& model, const std::string& accommodation) {
    device_.run(R"(
      clear
      atom_modify map yes
      boundary p f p
      lattice sc 1
      region box block 0 100 -2 2 0 80
      create_box 1 box
      region sheet block INF INF 0 0 INF INF
      create_atoms 1 region sheet
      displace_atoms all move 0.5 0.015 0.5
      mass 1 2
      pair_style lj/cut 0.6
      pair_coeff * * 0 0.1
      velocity all set 3 -4 1
      fix 1 all nve
      fix w all wall/reflect/stochastic )" +
                model + " 11 units box yhi EDGE 9 0 0 0 " + accommodation + " ylo 0 1.5 0.5 0 -2 " + accommodation);
    const std::vector<double> start = device_.per_atom("x");
    device_.run("run 1");
    EXPECT_THAT(device_.log(), HasSubstr("on device: pair lj/cut, fix nve, fix wall/reflect/stochastic\n"));
    velocities_ = device_.per_atom("v");
    std::vector<double> flights = device_.per_atom("x");
    std::vector<double> expected(flights.size());
    for (std::size_t k = 0; k < flights.size(); ++k) {
      flights[k] -= start[k];
      expected[k] = 0.005 * (0.75 * incoming[k % 3] + 0.25 * velocities_[k]);
    }
    EXPECT_LT(relative_error(flights, expected), 1e-9);
  }

  /// Checks the mean of a function of the velocity, to within four standard errors.
  template <typename Function>
  void expect_mean(const Function& function, double expected) {
    double sum = 0;
    double squares = 0;
    for (std::size_t k = 0; k < velocities_.size(); k += 3) {
      const double deviation = function(velocities_[k], velocities_[k + 1], velocities_[k + 2]) - expected;
      sum += deviation;
      squares += deviation * deviation;
    }
    EXPECT_LE(std::abs(sum), 4 * std::sqrt(squares)) << "the mean is not " << expected;
  }

  static constexpr double incoming[3] = {3, -4, 1};
  /// This is k T / m.
  static constexpr double theta = 0.75;
  Lammps device_{GetParam()};
  std::vector<double> velocities_;
};

TEST_P(StochasticWalls, DiffusiveOnesEmitAtTheirTemperature) {
  strike("diffusive", "");
  expect_mean([](double x, double, double) { return x; }, 0.5);
  expect_mean([](double, double y, double) { return y; }, std::sqrt(M_PI * theta / 2));
  expect_mean([](double, double y, double) { return y * y; }, 2 * theta);
  expect_mean([](double, double, double z) { return (z + 2) * (z + 2); }, theta);
  expect_mean([](double x, double, double z) { return (x - 0.5) * (z + 2); }, 0);
}

TEST_P(StochasticWalls, MaxwellsMirrorTheRest) {
  strike("maxwell", "0.3");
  expect_mean([](double x, double y, double z) { return x == 3 && y == 4 && z == 1; }, 0.7);
  expect_mean([](double, double y, double) { return y * y; }, 0.7 * 16 + 0.3 * 2 * theta);
  expect_mean([](double, double, double z) { return z; }, 0.7 - 0.3 * 2);
}

TEST_P(StochasticWalls, ThoseOfCercignaniAndLampisAccommodateEachAxis) {
  strike("ccl", "0.2 0.4 0.9");
  expect_mean([](double x, double, double) { return x; }, 0.5 + 0.8 * 2.5);
  expect_mean([](double x, double, double) { return (x - 2.5) * (x - 2.5); }, 0.2 * 1.8 * theta);
  expect_mean([](double, double y, double) { return y * std::abs(y); }, 0.6 * 16 + 0.4 * 2 * theta);
  expect_mean([](double, double y, double) { return std::pow(y * y - 10.2, 2); },
              4 * 0.4 * theta * (9.6 + 0.4 * theta));
  expect_mean([](double, double, double z) { return z; }, -2 + 0.1 * 3);
}

TEST_P(StochasticWalls, BringAGasToTheirTemperatureWithoutCopies) {
  device_.run(R"(
    boundary p f p
    lattice sc 1 origin 0.5 0.5 0.5
    region box block 0 20 0 2 0 20
    create_box 1 box
    create_atoms 1 box
    mass 1 2
    pair_style lj/cut 0.6
    pair_coeff * * 0 1e-3
    velocity all create 6 2718
    timestep 0.1
    fix 1 all nve
    fix w all wall/reflect/stochastic diffusive 11 ylo EDGE 1.5 0 0 0 yhi EDGE 1.5 0 0 0
    run 200)");
  EXPECT_EQ(device_.steps_with_copies(), 1);
  // The temperature of 800 atoms fluctuates by 3%, and the slowest 2% have yet to reach a wall.
  EXPECT_NEAR(device_.thermo("temp"), 1.55, 0.2);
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

MDACCEL_INSTANTIATE(Walls, Precision::full, Precision::single);
MDACCEL_INSTANTIATE(WallsWithDoubles, Precision::full);
MDACCEL_INSTANTIATE(StochasticWalls, Precision::mixed);

}  // namespace
}  // namespace mdaccel::test
