// Dissipative and smoothed particles. The device draws other random numbers than the CPU.
#include "tests/support/beside_cpu.h"
#include "tests/support/estimate.h"

namespace mdaccel::test {
namespace {

constexpr const char* dense_fluid = R"(
  lattice fcc 3.0
  region box block 0 4 0 4 0 4
  create_box 1 box
  create_atoms 1 box
  mass 1 1.0
  velocity all create 1.0 2718 loop geom
  comm_modify vel yes
  neigh_modify every 1 delay 0 check yes
  timestep 0.02
  pair_style dpd 1.3 1.0 34387
  pair_coeff * * 25.0 4.5
  fix move all nve
)";

class ParticleFluids : public BesideCpu {
 protected:
  static std::array<Estimate, 2> temperature_and_pressure(Lammps& lammps) {
    std::array<std::vector<double>, 2> samples;
    lammps.run("run 400\nfix means all ave/time 4 50 200 c_thermo_temp c_thermo_press");
    for (int block = 0; block < 20; ++block) {
      lammps.run("run 200 post no");
      samples[0].push_back(lammps.evaluate("f_means[1]"));
      samples[1].push_back(lammps.evaluate("f_means[2]"));
    }
    return {estimate(samples[0]), estimate(samples[1])};
  }

  void expect_the_cpus_state() {
    const auto expected = temperature_and_pressure(cpu_);
    const auto found = temperature_and_pressure(device_);
    for (int k = 0; k < 2; ++k) {
      EXPECT_NEAR(found[k].mean, expected[k].mean, 3 * std::hypot(found[k].error, expected[k].error));
      EXPECT_LT(found[k].error, 0.01 * found[k].mean);
    }
    EXPECT_NEAR(device_.evaluate("vcm(all,x)"), 0, GetParam().tolerance());
    EXPECT_EQ(steps_with_copies(), 1);
  }

  void expect_the_cpus_ramp(const std::string& style, const std::string& coefficients) {
    // With 1,024 atoms, the difference of the two means scatters by a fifth of the tolerance.
    both(dense_fluid + ("replicate 2 2 1\npair_style " + style) + " 1.0 3.0 1.0 34387\npair_coeff * * " + coefficients +
         R"(
      timestep 0.01
      fix means all ave/time 5 100 1000 c_thermo_temp
      run 1000 start 0 stop 2000)");
    EXPECT_NEAR(device_.evaluate("f_means"), cpu_.evaluate("f_means"), 0.1);
    EXPECT_GT(device_.evaluate("f_means"), 1.5);
    EXPECT_EQ(steps_with_copies(), 1);
  }
};

TEST_P(ParticleFluids, DpdHasTheCpusTemperatureAndPressureAndKeepsMomentum) {
  both(dense_fluid);
  expect_the_cpus_state();
}

TEST_P(ParticleFluids, ExtendedDpdHasTheCpusTemperatureAndPressureAndKeepsMomentum) {
  both(std::string(dense_fluid) + "pair_style dpd/ext 1.3 1.0 34387\npair_coeff * * 25.0 1.0 2.0 1.0 0.75");
  expect_the_cpus_state();
}

TEST_P(ParticleFluids, DpdDrawsTheSameNumbersResidentAndOffloaded) {
  Lammps offloaded(GetParam(), "neigh no");
  Lammps again(GetParam());
  for (Lammps* lammps : {&device_, &offloaded, &again}) lammps->run(std::string(dense_fluid) + "run 20");
  EXPECT_LT(relative_error(offloaded.per_atom("v"), device_.per_atom("v")), drift_tolerance());
  EXPECT_EQ(again.per_atom("v"), device_.per_atom("v"));
}

TEST_P(ParticleFluids, DpdThermostatFollowsItsRamp) { expect_the_cpus_ramp("dpd/tstat", "4.5"); }
TEST_P(ParticleFluids, ExtendedDpdThermostatFollowsItsRamp) { expect_the_cpus_ramp("dpd/ext/tstat", "1 2 1 1"); }

// So fast that the noise's work is negligible beside the friction's.
TEST_P(ParticleFluids, EnergyDpdTurnsFrictionIntoHeat) {
  both(part("../pairs/edpd") + "velocity all create 1e12 1 loop geom\nrun 0");
  EXPECT_LT(relative_error(device_.per_atom("f"), cpu_.per_atom("f")), GetParam().tolerance());
  both("timestep 1e-18\nfix move all mvv/edpd 0.5\nrun 1");
  EXPECT_LT(relative_error(device_.per_atom("edpd_temp", 1), cpu_.per_atom("edpd_temp", 1)), 1e-3);
}

TEST_P(ParticleFluids, EnergyDpdKeepsItsHeatAndItsTemperature) {
  both(R"(
    atom_style edpd
    )" +
       std::string(dense_fluid) + R"(
    unfix move
    set type 1 edpd/temp 1.2 edpd/cv 1000
    pair_style edpd 1.0 34387
    pair_coeff * * 18.75 4.5 0.41 1.0 1e-3 2.0 1.0
    timestep 0.005
    fix move all mvv/edpd 0.5
    compute warmth all edpd/temp/atom
    variable excess atom (c_warmth-1.2)^2
    compute spread all reduce ave c_warmth v_excess
    fix means all ave/time 5 160 1000 c_thermo_temp c_spread[*]
    run 1000)");
  for (const auto& [mean, tolerance] :
       {std::pair("f_means[1]", 0.05), std::pair("f_means[2]", 1e-3), std::pair("f_means[3]", 0.1)}) {
    EXPECT_NEAR(device_.evaluate(mean) / cpu_.evaluate(mean), 1, tolerance) << mean;
  }
}

TEST_P(ParticleFluids, SmoothedParticlesFlowAndConduct) {
  both(part("fluid-parcels") + R"(
    pair_style hybrid/overlay sph/rhosum 5 sph/taitwater sph/heatconduction
    pair_coeff * * sph/rhosum 1.6
    pair_coeff * * sph/taitwater 1.5 2.0 0.4 1.6
    pair_coeff * * sph/heatconduction 0.4 1.6
    run 20)");
  expect_same_atoms();
  for (const char* name : {"rho", "esph"})
    EXPECT_LT(relative_error(device_.per_atom(name, 1), cpu_.per_atom(name, 1)), drift_tolerance()) << name;
}

// With one neighbor each, the CPU style too adds it once.
TEST_P(ParticleFluids, LennardJonesFluidHasItsLongRangeCorrectionInTwoDimensions) {
  both(R"(
    dimension 2
    atom_style sph
    region box block 0 9 0 9 -1 1
    create_box 1 box
    mass 1 1.0
    create_atoms 1 single 1 1 0
    create_atoms 1 single 2 1.5 0
    set type 1 sph/rho 0.6 sph/e 2.0 sph/cv 1.5
    comm_modify vel yes
    pair_style sph/lj
    pair_coeff * * 0.4 2.5
    run 0)");
  EXPECT_LT(relative_error(device_.per_atom("f"), cpu_.per_atom("f")), GetParam().tolerance());
  EXPECT_THAT(device_.log(), testing::HasSubstr("adds its long-range correction once"));
}

MDACCEL_INSTANTIATE(ParticleFluids, Precision::mixed, Precision::full);

}  // namespace
}  // namespace mdaccel::test
