#include "mdaccel/force_calculator.h"

#include <cmath>
#include <numeric>
#include <random>

#include "bench/workloads.h"
#include "tests/support/targets.h"

namespace mdaccel::test {
namespace {

struct CallResults {
  explicit CallResults(std::size_t atoms) : forces(3 * atoms), energies(atoms), virials(6 * atoms) {}

  std::vector<double> forces, energies, virials;
  ForceTotals totals;
};

class ForceCalls : public OnTarget {
 protected:
  ForceCalls() {
    model_.neighbors = {0.3};
    move_atoms(0.1);
  }

  void move_atoms(double amplitude) {
    std::uniform_real_distribution<double> step(-amplitude, amplitude);
    for (Vec3& position : model_.positions) {
      for (double& x : position) x += step(random_);
    }
  }

  CallResults call(ForceCalculator& calculator, Location location = Location::host) {
    CallResults r(model_.positions.size());
    r.totals = calculator.compute({model_.positions.size(), model_.positions.front().data(), r.forces.data(),
                                   r.energies.data(), r.virials.data(), location});
    return r;
  }

  // A Simulation's first forces come from fresh lists, and by another way to the host.
  void expect_fresh_forces(ForceCalculator& calculator) {
    const CallResults found = call(calculator);
    Simulation fresh(model_, GetParam().request());
    const double* expected = fresh.forces().front().data();
    const double size = std::sqrt(std::inner_product(expected, expected + found.forces.size(), expected, 0.0));
    const double tolerance = GetParam().tolerance();
    EXPECT_THAT(found.forces, testing::Pointwise(testing::DoubleNear(tolerance * size),
                                                 std::vector(expected, expected + found.forces.size())));
    const Observables totals = fresh.observe();
    const double margin = tolerance * std::abs(totals.potential_energy);
    EXPECT_NEAR(found.totals.energy, totals.potential_energy, margin);
    EXPECT_NEAR(std::accumulate(found.energies.begin(), found.energies.end(), 0.0), totals.potential_energy, margin);
    double shear = 0;
    for (std::size_t k = 3; k < found.virials.size(); k += 6) shear += found.virials[k];
    EXPECT_NEAR(shear, totals.virial[3], margin);
    EXPECT_NEAR(found.totals.virial[3], totals.virial[3], margin);
  }

  Model model_ = bench::make_workload("lj", 108);
  std::mt19937 random_{3};
};

TEST_P(ForceCalls, SmallMovesKeepTheListsWhateverTheImages) {
  ForceCalculator calculator(model_, GetParam().request());
  call(calculator);
  move_atoms(0.05);
  for (std::size_t atom = 0; atom < model_.positions.size(); ++atom)
    model_.positions[atom][atom % 3] += (static_cast<double>(atom % 7) - 3) * model_.box.high[atom % 3];
  expect_fresh_forces(calculator);
  EXPECT_EQ(calculator.neighbor_builds(), 1);
  std::reverse(model_.positions.begin(), model_.positions.end());
  expect_fresh_forces(calculator);
  EXPECT_EQ(calculator.neighbor_builds(), 2);
}

TEST_P(ForceCalls, TheListsFollowABoxThatIsNarrowerThanTheCutoff) {
  model_ = bench::make_workload("lj", 4);
  model_.neighbors = {0.3};
  move_atoms(0.1);
  ForceCalculator calculator(model_, GetParam().request());
  call(calculator);
  // The atoms stay where they are, so only the box can tell that the lists have expired.
  for (int round = 0; round < 6; ++round) {
    model_.box.high[0] -= round == 0 ? 0.001 : 0.04;
    model_.box.xy += round == 0 ? 0.001 : 0.04;
    calculator.set_box(model_.box);
    expect_fresh_forces(calculator);
    EXPECT_TRUE(round > 0 || calculator.neighbor_builds() == 1);
  }
  EXPECT_GT(calculator.neighbor_builds(), 1);
  model_.box = {{-5, -5, -5}, {5, 5, 5}, 0, 0, 0, {false, true, false}};
  calculator.set_box(model_.box);
  expect_fresh_forces(calculator);
}

TEST_P(ForceCalls, TheListsGrowWhenTheBoxShrinks) {
  const Model dense = model_;
  for (double& length : model_.box.high) length *= 3;
  for (Vec3& position : model_.positions) position = {3 * position[0], 3 * position[1], 3 * position[2]};
  ForceCalculator calculator(model_, GetParam().request());
  call(calculator);
  model_ = dense;
  calculator.set_box(model_.box);
  expect_fresh_forces(calculator);
}

// The tests cannot allocate on a GPU, but a CPU device takes the same way with the host's arrays.
TEST_P(ForceCalls, DeviceArraysGetTheSameBits) {
  ForceCalculator calculator(model_, GetParam().request());
  const CallResults staged = call(calculator);
  if (calculator.device().is_gpu && calculator.device().api == Api::opencl) {
    EXPECT_THAT([&] { call(calculator, Location::device); }, fails_saying("need CUDA or HIP"));
    return;
  }
  if (calculator.device().is_gpu) GTEST_SKIP() << "examples/device_arrays.py tries a GPU's arrays";
  const CallResults direct = call(calculator, Location::device);
  EXPECT_EQ(direct.forces, staged.forces);
  EXPECT_EQ(direct.energies, staged.energies);
  EXPECT_EQ(direct.virials, staged.virials);
}

TEST_P(ForceCalls, BadArraysAreNamed) {
  ForceCalculator calculator(model_, GetParam().request());
  EXPECT_THAT([&] { calculator.compute({5}); }, fails_saying("have 5 atoms, but the model has 108"));
  EXPECT_THAT([&] { calculator.compute({108}); }, fails_saying("null"));
  for (const double lost : {double{NAN}, -double{INFINITY}}) {
    const double good = std::exchange(model_.positions[17][1], lost);
    EXPECT_THAT([&] { call(calculator); }, fails_saying("atom 17"));
    model_.positions[17][1] = good;
    expect_fresh_forces(calculator);
  }
}

MDACCEL_ON_EVERY_TARGET(ForceCalls);

}  // namespace
}  // namespace mdaccel::test
