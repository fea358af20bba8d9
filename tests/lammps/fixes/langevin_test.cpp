// The device draws other random numbers than the CPU, so only statistics can agree.
#include "tests/support/beside_cpu.h"
#include "tests/support/estimate.h"

namespace mdaccel::test {
namespace {

constexpr const char* bath = R"(
  lattice fcc 0.5
  region box block 0 3 0 3 0 3
  create_box 2 box
  create_atoms 1 box
  set group all type/ratio 2 0.5 3
  mass 1 1.0
  mass 2 2.0
  pair_style lj/cut 1.12246
  pair_coeff * * 1.0 1.0
  neigh_modify every 1 delay 0 check yes
  fix 1 all nve
  fix bath all langevin 1.5 1.5 0.2 4321 scale 2 2.0 zero yes tally yes
  run 500
)";

// Each block is many damping times long, so the blocks are independent.
std::array<Estimate, 3> temperature_variance_and_diffusion(Lammps& lammps) {
  constexpr int blocks = 24;
  constexpr double block_time = 1000 * 0.005;
  std::array<std::vector<double>, 3> samples;
  lammps.run(std::string(bath) + R"(
    reset_timestep 0
    variable excess equal (temp-1.5)^2
    fix means all ave/time 5 200 1000 c_thermo_temp v_excess)");
  for (int block = 0; block < blocks; ++block) {
    lammps.run("compute travel all msd\nthermo_style custom step temp c_travel[4]\nrun 1000 post no");
    samples[0].push_back(lammps.evaluate("f_means[1]"));
    samples[1].push_back(lammps.evaluate("f_means[2]"));
    samples[2].push_back(lammps.evaluate("c_travel[4]") / (6 * block_time));
    lammps.run("thermo_style one\nuncompute travel");
  }
  return {estimate(samples[0]), estimate(samples[1]), estimate(samples[2])};
}

using Langevin = BesideCpu;

TEST_P(Langevin, HasTheCpusTemperatureVarianceAndDiffusion) {
  const auto expected = temperature_variance_and_diffusion(cpu_);
  const auto found = temperature_variance_and_diffusion(device_);
  EXPECT_THAT(device_.log(), testing::HasSubstr("on device: pair lj/cut, fix nve, fix langevin"));
  for (int k = 0; k < 3; ++k) {
    const double error = std::hypot(found[k].error, expected[k].error);
    EXPECT_NEAR(found[k].mean, expected[k].mean, 3 * error) << "quantity " << k;
    EXPECT_LT(error, 0.1 * expected[k].mean) << "the runs are too short to tell";
  }
}

TEST_P(Langevin, ZeroKeepsTheCenterAtRestAndTheTallyKeepsTheEnergy) {
  device_.run(std::string(bath) + R"(
    unfix bath
    mass 2 1.0
    velocity all zero linear
    pair_modify shift yes
    fix bath all langevin 3 3 0.5 99 zero yes tally yes
    thermo_style custom step etotal econserve
    thermo_modify norm no
    run 0)");
  const double energy = device_.thermo("etotal");
  const double conserved = device_.thermo("econserve");
  device_.run("run 300");
  const double heat = device_.thermo("etotal") - energy;
  EXPECT_GT(heat, 150);
  EXPECT_NEAR(device_.thermo("econserve"), conserved, 0.02 * heat);
  EXPECT_NEAR(device_.evaluate("vcm(all,x)"), 0, 1e-6);
}

TEST_P(Langevin, TheNoiseFollowsTheAtomsWhateverTheirOrder) {
  // Set-up draws from the CPU's stream, which does depend on the order, so it gets no noise.
  const std::string start = std::string(fluid) + R"(
    variable heat equal 2*(step>0)
    fix 1 all nve
    fix bath all langevin v_heat 2 0.2 5
  )";
  Lammps other(GetParam(), "binsize 5");
  device_.run(start + "atom_modify sort 0 0\nrun 20");
  other.run(start + "atom_modify sort 1 1.0\nthermo 3\nrun 20");
  EXPECT_LT(relative_error(other.per_atom("v"), device_.per_atom("v")), drift_tolerance());
}

MDACCEL_INSTANTIATE(Langevin, Precision::mixed);

}  // namespace
}  // namespace mdaccel::test
