// Heat baths and Brownian dynamics. Where each atom has its own random numbers, the deterministic part must be the
// CPU's, and the rest must have its statistics.
#include "tests/support/estimate.h"
#include "tests/support/fixes_ahead.h"

namespace mdaccel::test {
namespace {

// 2048 particles that feel no force.
std::string free_particles(const std::string& atom_style, const std::string& properties) {
  return "clear\nunits real\natom_style " + atom_style + R"(
    lattice fcc 8
    region box block 0 8 0 8 0 8
    create_box 2 box
    create_atoms 1 box
    set group all type/ratio 2 0.5 3
    group nobody empty
    pair_style lj/cut 2
    pair_coeff * * 0 1
  )" + properties +
         "\n";
}

const std::string free_points = free_particles("atomic", "mass 1 10\nmass 2 30");
const std::string free_spheres =
    free_particles("hybrid sphere dipole", "mass * 1\nset group all diameter 3 mass 20 dipole 0 0.6 0.8");
const std::string free_ellipsoids = free_particles("ellipsoid", "set group all shape 2 3 5 mass 20 quat 1 2 3 40");

class Baths : public FixesAhead {
 protected:
  static void expect_same_mean(const std::vector<double>& found, const std::vector<double>& expected) {
    const Estimate own = estimate(found);
    const Estimate other = estimate(expected);
    EXPECT_NEAR(own.mean, other.mean, 4 * std::hypot(own.error, other.error) + 1e-12 * std::abs(other.mean));
  }

  /// Compares the first, second and fourth moments of each component of a per-atom vector.
  void expect_same_spread(const std::string& name) {
    for (const int power : {1, 2, 4}) {
      for (std::size_t axis = 0; axis < 3; ++axis) {
        SCOPED_TRACE(name + ", axis " + std::to_string(axis) + ", power " + std::to_string(power));
        const auto moments = [&](Lammps& lammps) {
          const std::vector<double> values = lammps.per_atom(name);
          std::vector<double> powers;
          for (std::size_t k = axis; k < values.size(); k += 3) powers.push_back(std::pow(values[k], power));
          return powers;
        };
        expect_same_mean(moments(device_), moments(cpu_));
      }
    }
  }

  static void expect_uncorrelated(const std::vector<double>& first, std::vector<double> second) {
    for (std::size_t k = 0; k < first.size(); ++k) second[k] *= first[k];
    expect_same_mean(second, {0, 0});
  }

  /// Newer releases have moved this keyword to a fix of its own.
  static bool has_gjf() { return error_of_new(two_groups + "fix bath all langevin 0 0 1 7 gjf vhalf") == "no error"; }

 private:
  static std::string error_of_new(const std::string& commands) {
    Lammps lammps;
    return error_of(lammps, commands);
  }
};

TEST_P(Baths, StochasticRescalingTakesTheCpusSteps) {
  const std::string bath = "fix bath one temp/csvr 2 1 0.3 4711\n";
  const InScratchFolder scratch;
  // The second run outlasts one batch of random numbers.
  expect_resident_run(two_groups + "fix 1 all nve\n" + bath, "f_bath", "run 7\nrun 140 pre no");
  EXPECT_LT(waits(), 90);
  cpu_.run("write_restart of_cpu");
  device_.run("write_restart of_device");
  cpu_.run("clear\nread_restart of_cpu");
  device_.run("clear\nread_restart of_device");
  expect_same_run("fix 1 all nve\n" + bath, "f_bath", "run 10");
}

TEST_P(Baths, StochasticRescalingWaitsForARegionAndAVariable) {
  expect_resident_run(two_groups + R"(
    region half block INF 2.4 INF INF INF INF
    compute inside all temp/region half
    variable target equal 0.5*c_inside+0.4
    fix 1 all nve
    fix bath all temp/csvr v_target 0 0.1 4711
    fix_modify bath temp inside)",
                      "f_bath c_inside", "run 20");
}

TEST_P(Baths, AColdMixingBathDampsTheThermalVelocities) {
  const std::string input = two_groups + "fix 1 all nve\nfix bath one temp/csld 0 0 5 4711\n";
  expect_resident_run(input, "f_bath");
  expect_host_was_ahead();
  expect_resident_run(input + R"(
    region half block INF 2.4 INF INF INF INF
    compute inside one temp/region half
    fix_modify bath temp inside)",
                      "f_bath", "run 20");
}

TEST_P(Baths, AMixingBathWarmsAtTheCpusRateAndBooksItsHeat) {
  for (const char* setting : {"", "compute_modify bath_temp dynamic/dof yes"}) {
    both(free_points + "fix 1 all nve\nfix bath all temp/csld 300 300 20 4711\n" + setting + "\nrun 10");
    expect_all_on_device();
    expect_same_spread("v");
    EXPECT_NEAR(device_.thermo("temp"), 300 * (1 - std::exp(-1)), 15);
    EXPECT_NEAR(device_.thermo("ecouple"), -device_.thermo("ke"), 0.01 * device_.thermo("ke"));
  }
}

TEST_P(Baths, LangevinDampsRotation) {
  expect_resident_run(dipolar_beads() + R"(
    fix 1 all nve/sphere update dipole
    fix bath all langevin 0 0 0.5 77 omega yes scale 2 3 tally yes)",
                      "f_bath", "run 20");
  expect_same_array("omega");
  expect_resident_run(gay_berne_beads() + "fix 1 all nve/asphere\nfix bath all langevin 0 0 0.5 77 angmom 3 scale 3 2",
                      "etotal", "run 20");
  expect_same_array("angmom");
}

TEST_P(Baths, LangevinsTorquesHaveTheCpusSpread) {
  const std::string bath = "fix 1 nobody nve\nfix bath all langevin 300 300 50 77 scale 2 3 ";
  for (const std::string& input : {free_spheres + bath + "omega yes", free_ellipsoids + bath + "angmom 2.5"}) {
    both(input + "\nrun 2");
    expect_all_on_device();
    expect_same_spread("torque");
    expect_uncorrelated(device_.per_atom("torque"), device_.per_atom("f"));
  }
}

TEST_P(Baths, LangevinZeroesAndTalliesWithoutWaits) {
  expect_resident_run(two_groups + "fix 1 all nve\nfix bath one langevin 0 0 4 77 zero yes tally yes", "f_bath");
  expect_host_was_ahead();
}

TEST_P(Baths, GjfHasTheCpusFrictionAndTemperature) {
  if (!has_gjf()) GTEST_SKIP() << "this LAMMPS has no such keyword";
  for (const std::string velocity : {"vhalf", "vfull"}) {
    const std::string keywords = " 77 zero yes tally yes scale 2 1.5 gjf " + velocity + "\nfix 1 all nve\n";
    expect_resident_run((two_groups + "fix bath one langevin 0 0 0.2").append(keywords), "f_bath", "run 10\nrun 20");
    // With so much friction, the two steps' random forces differ clearly from one step's.
    both((free_points + "fix bath all langevin 300 300 1.5").append(keywords).append("run 20"));
    expect_all_on_device();
    for (const char* name : {"v", "f"}) expect_same_spread(name);
    EXPECT_NEAR(device_.thermo("ecouple"), cpu_.thermo("ecouple"), 0.1 * cpu_.thermo("ke"));
  }
}

TEST_P(Baths, BrownianStepsWithoutNoiseAreTheCpus) {
  const std::string step = "timestep 1e-4\nfix 1 ";
  expect_resident_run(two_groups + step + "one brownian 1 77 rng none gamma_t 0.7", "etotal", "run 20");
  expect_resident_run(dipolar_beads() + step + "all brownian/sphere 1 77 rng none gamma_t 2 gamma_r 0.01", "etotal",
                      "run 20");
  expect_same_array("mu");
  expect_resident_run(
      "variable fields delete\nvariable fields index 'ellipsoid dipole'\n" + part("../pairs/gayberne") +
          "set type * dipole 0 0 1\n" + step +
          "all brownian/asphere 1 77 rng none gamma_t_eigen 1 2 3 gamma_r_eigen 0.1 0.3 0.2 dipole 1 2 0",
      "etotal", "run 20");
  expect_same_array("mu");
}

TEST_P(Baths, BrownianParticlesDiffuseAsOnTheCpu) {
  const std::string watched = R"(
    compute travel all displace/atom
    compute turn all property/atom quati quatj quatk
  )";
  both(free_points + "compute travel all displace/atom\nfix 1 all brownian 300 77 gamma_t 2\nrun 10");
  expect_all_on_device();
  for (const char* name : {"v", "c_travel"}) expect_same_spread(name);
  const std::vector<double> earlier = device_.per_atom("v");
  device_.run("reset_timestep 0\nrun 10");
  expect_uncorrelated(earlier, device_.per_atom("v"));

  for (const char* keywords : {"rng gaussian rotation_temp 500", "planar_rotation"}) {
    both(free_spheres + "fix 1 all brownian/sphere 300 77 gamma_t 2 gamma_r 0.02 " + keywords + "\nrun 10");
    expect_all_on_device();
    for (const char* name : {"v", "mu"}) expect_same_spread(name);
  }
  both(free_ellipsoids + watched +
       "fix 1 all brownian/asphere 300 77 gamma_t_eigen 1 3 9 gamma_r_eigen 0.03 0.1 0.3\nrun 10");
  expect_all_on_device();
  for (const char* name : {"c_travel", "c_turn"}) expect_same_spread(name);
}

MDACCEL_INSTANTIATE(Baths, Precision::full);

}  // namespace
}  // namespace mdaccel::test
