#include "mdaccel/simulation.h"

#include <cmath>
#include <random>

#include "bench/workloads.h"
#include "tests/support/targets.h"

namespace mdaccel::test {
namespace {

const std::vector<LennardJonesPair> mixture{
    {1, 1, 2.5, 0}, {0.7, 0.9, 2, 0.01}, {0.7, 0.9, 2, 0.01}, {0.4, 0.8, 1.7, 0}};

Model shaken(Model model, double amplitude) {
  std::mt19937 random(5);
  std::uniform_real_distribution<double> shift(0, amplitude);
  for (Vec3& position : model.positions) {
    for (double& x : position) x += shift(random);
  }
  return model;
}

Model fluid(int atoms) {
  Model model = shaken(bench::make_workload("lj", atoms), 0.15);
  for (std::size_t i = 0; i < model.types.size(); ++i) model.types[i] = static_cast<int>(i % 3 == 0);
  model.masses = {1, 2};
  model.potential = lennard_jones(mixture);
  model.neighbors = {0.3, 1, 0, true};
  return model;
}

struct Reference {
  std::vector<Vec3> forces;
  double energy = 0;
  double virial_xy = 0;
};

// Every pair and every image, with no list.
Reference direct_sum(const Model& model, const std::vector<Vec3>& positions) {
  const Box& box = model.box;
  std::array<int, 3> reach{};
  Vec3 length{};
  for (int axis = 0; axis < 3; ++axis) {
    length[axis] = box.high[axis] - box.low[axis];
    reach[axis] = box.periodic[axis] ? 2 + static_cast<int>(3 / length[axis]) : 0;
  }
  std::vector<Vec3> shifts;
  for (int a = -reach[0]; a <= reach[0]; ++a) {
    for (int b = -reach[1]; b <= reach[1]; ++b) {
      for (int c = -reach[2]; c <= reach[2]; ++c) {
        shifts.push_back({a * length[0] + b * box.xy + c * box.xz, b * length[1] + c * box.yz, c * length[2]});
      }
    }
  }
  Reference result{std::vector<Vec3>(positions.size())};
  for (std::size_t i = 0; i < positions.size(); ++i) {
    for (std::size_t j = 0; j < positions.size(); ++j) {
      const LennardJonesPair& pair = mixture[2 * model.types[i] + model.types[j]];
      for (const Vec3& shift : shifts) {
        Vec3 d{};
        for (int axis = 0; axis < 3; ++axis) d[axis] = positions[i][axis] - positions[j][axis] - shift[axis];
        const double r_squared = d[0] * d[0] + d[1] * d[1] + d[2] * d[2];
        if (r_squared == 0 || r_squared >= pair.cutoff * pair.cutoff) continue;
        const double sixth = std::pow(pair.sigma * pair.sigma / r_squared, 3);
        const double strength = 24 * pair.epsilon * sixth * (2 * sixth - 1) / r_squared;
        for (int axis = 0; axis < 3; ++axis) result.forces[i][axis] += strength * d[axis];
        result.energy += (4 * pair.epsilon * sixth * (sixth - 1) - pair.energy_shift) / 2;
        result.virial_xy += strength * d[0] * d[1] / 2;
      }
    }
  }
  return result;
}

double relative_error(const std::vector<Vec3>& found, const std::vector<Vec3>& expected) {
  double error = 0;
  double size = 0;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    for (int axis = 0; axis < 3; ++axis) {
      error += std::pow(found[i][axis] - expected[i][axis], 2);
      size += std::pow(expected[i][axis], 2);
    }
  }
  return std::sqrt(error / size);
}

class Dynamics : public OnTarget {
 protected:
  static Simulation start(const Model& model) { return Simulation(model, GetParam().request()); }

  // Twelve steps take these systems through a rebuild.
  static void expect_direct_sum_after_a_run(const Model& model) {
    Simulation simulation = start(model);
    simulation.run(12);
    const Reference reference = direct_sum(model, simulation.positions());
    const double tolerance = GetParam().tolerance();
    const double scale = std::abs(reference.energy);
    EXPECT_LT(relative_error(simulation.forces(), reference.forces), tolerance);
    EXPECT_NEAR(simulation.observe().potential_energy, reference.energy, tolerance * scale);
    EXPECT_NEAR(simulation.observe().virial[3], reference.virial_xy, tolerance * scale);
  }
};

// The tests named Small also run under Oclgrind.
TEST_P(Dynamics, SmallOrthogonalBox) { expect_direct_sum_after_a_run(fluid(108)); }

TEST_P(Dynamics, SmallTiltedBoxNarrowerThanTheCutoff) {
  Model model = fluid(4);
  model.box.xy = model.box.high[0] / 50;
  model.box.xz = -model.box.high[0];
  model.box.yz = model.box.high[0];
  expect_direct_sum_after_a_run(model);
}

TEST_P(Dynamics, SmallClustersInAVacuumShareNoNeighbors) {
  // The second cluster lies where 32-bit packed positions, and the folded bins, come round again.
  Model model = fluid(32);
  model.box = {{-4096, -4096, -4096}, {4096, 4096, 4096}, 0, 0, 0, {false, true, false}};
  for (std::size_t i = 0; i < 16; ++i) model.positions[i][0] += 1024;
  expect_direct_sum_after_a_run(model);
}

TEST_P(Dynamics, SmallEmbeddedAtomForceIsTheEnergysSlope) {
  const Model model = shaken(bench::make_workload("eam", 32), 0.3);
  constexpr double step = 0.01;
  const auto energy_at = [&](double offset) {
    Model moved = model;
    moved.positions[5][1] += offset;
    return start(moved).observe().potential_energy;
  };
  const double force = start(model).forces()[5][1];
  ASSERT_GT(std::abs(force), 0.1);
  EXPECT_NEAR(force, (energy_at(-step) - energy_at(step)) / (2 * step), 2e-3);
}

TEST_P(Dynamics, ListsGrowWhenAtomsCrowdTogether) {
  Model model = fluid(256);
  model.box = {{-20, -20, -20}, {40, 40, 40}};
  for (std::size_t i = 0; i < model.positions.size(); ++i) {
    for (int axis = 0; axis < 3; ++axis) {
      model.velocities[i][axis] = -33 * model.positions[i][axis];
      model.positions[i][axis] *= 3;
    }
  }
  expect_direct_sum_after_a_run(model);
}

TEST_P(Dynamics, TwoRunsGiveTheSameBits) {
  for (const char* workload : {"lj", "eam"}) {
    Simulation first = start(bench::make_workload(workload, 2048));
    Simulation second = start(bench::make_workload(workload, 2048));
    first.run(120);
    second.run(120);
    EXPECT_EQ(first.positions(), second.positions());
    EXPECT_EQ(first.velocities(), second.velocities());
    EXPECT_EQ(first.observe().potential_energy, second.observe().potential_energy);
  }
}

TEST_P(Dynamics, AFreeAtomFarFromTheOriginKeepsItsPace) {
  // A float at 1e6 cannot take a step of less than 0.03; this atom's are 5e-5.
  Model model = fluid(4);
  model.box = {{1e6, 1e6, 1e6}, {1e6 + 50, 1e6 + 50, 1e6 + 50}};
  model.positions = {{1e6 + 20, 1e6 + 20, 1e6 + 20}};
  model.velocities = {{0.01, -0.02, 0.3}};
  model.types = {0};
  Simulation simulation = start(model);
  simulation.run(1000);
  Vec3 in_double = model.positions[0];
  for (int step = 0; step < 1000; ++step) {
    for (int axis = 0; axis < 3; ++axis) in_double[axis] += model.timestep * model.velocities[0][axis];
  }
  const double allowed = GetParam().precision == Precision::single ? 1e-6 : 1e-9;
  EXPECT_THAT(simulation.positions()[0], testing::Pointwise(testing::DoubleNear(allowed), in_double));
}

TEST_P(Dynamics, AnAtomThatEscapesOrIsNotANumberIsAnError) {
  Model model = fluid(32);
  model.velocities[3][2] = 1e5;
  EXPECT_THAT([&] { start(model).run(5); }, fails_saying("outside the box"));
  model.positions[3][2] = NAN;
  EXPECT_THAT([&] { start(model); }, fails_saying("not a number"));
}

TEST_P(Dynamics, BadModelsAndSizesPastTheLimitsAreRefused) {
  const auto refuses = [](const char* words, const std::function<void(Model&)>& spoil) {
    Model model = fluid(4);
    spoil(model);
    EXPECT_THAT([&] { start(model); }, fails_saying(words));
  };
  refuses("differ in length", [](Model& model) { model.velocities.pop_back(); });
  refuses("has no mass", [](Model& model) { model.types[0] = 2; });
  refuses("no potential", [](Model& model) { model.potential = nullptr; });
  refuses("box lengths", [](Model& model) { model.box.high[0] = 1e-3; });
  refuses("cutoffs across", [](Model& model) { model.box.high[0] = 1e12; });
}

MDACCEL_ON_EVERY_TARGET(Dynamics);

}  // namespace
}  // namespace mdaccel::test
