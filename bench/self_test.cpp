#include "bench/self_test.h"

#include <cmath>
#include <stdexcept>

#include "mdaccel/simulation.h"

namespace mdaccel {
namespace {

constexpr int cells = 5;
constexpr double spacing = 1.1;
constexpr double cutoff = 2.5;

Model shaken_crystal() {
  Model model;
  model.box.high = {cells * spacing, cells * spacing, cells * spacing};
  for (int k = 0; k < cells * cells * cells; ++k) {
    const std::array<int, 3> cell{k % cells, k / cells % cells, k / (cells * cells)};
    model.positions.push_back({spacing * (cell[0] + 0.5), spacing * (cell[1] + 0.5), spacing * (cell[2] + 0.5)});
    model.velocities.push_back({std::sin(k), std::sin(2.0 * k), std::sin(3.0 * k)});
  }
  model.types.assign(model.positions.size(), 0);
  model.masses = {1};
  model.potential = lennard_jones({{1, 1, cutoff}});
  model.neighbors.skin = 0.1;
  model.timestep = 0.005;
  return model;
}

// Adds the forces of all pairs, by nearest images, and returns their energy.
double sum_directly(const std::vector<Vec3>& positions, std::vector<Vec3>& forces) {
  double energy = 0;
  for (std::size_t i = 0; i < positions.size(); ++i) {
    for (const Vec3& other : positions) {
      Vec3 d{};
      for (int axis = 0; axis < 3; ++axis) d[axis] = std::remainder(positions[i][axis] - other[axis], cells * spacing);
      const double r = std::hypot(d[0], d[1], d[2]);
      if (r == 0 || r >= cutoff) continue;
      const double sixth = std::pow(r, -6);
      energy += 2 * sixth * (sixth - 1);
      for (int axis = 0; axis < 3; ++axis) forces[i][axis] += 24 * sixth * (2 * sixth - 1) * d[axis] / (r * r);
    }
  }
  return energy;
}

}  // namespace

void run_self_test(const DeviceInfo& device, Precision precision) {
  Simulation simulation(shaken_crystal(), {device.api, precision, device.platform, device.id});
  simulation.run(30);
  std::vector<Vec3> expected(simulation.positions().size());
  const double energy = sum_directly(simulation.positions(), expected);
  const std::vector<Vec3> found = simulation.forces();
  double error = 0;
  double size = 0;
  for (std::size_t k = 0; k < 3 * found.size(); ++k) {
    error = std::hypot(error, found[k / 3][k % 3] - expected[k / 3][k % 3]);
    size = std::hypot(size, expected[k / 3][k % 3]);
  }
  const double tolerance = precision == Precision::full ? 1e-11 : 2e-5;
  if (!(error <= tolerance * size))
    throw std::runtime_error("the forces are wrong; try another API, or update the driver");
  if (!(std::abs(simulation.observe().potential_energy / energy - 1) <= tolerance)) {
    throw std::runtime_error("the energy is wrong; try another API, or update the driver");
  }
}

}  // namespace mdaccel
