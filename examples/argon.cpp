// A small MD program on mdaccel's public API: a crystal of argon melts, in reduced units.
// usage: argon [CELLS_ALONG_AN_EDGE [STEPS]]
#include <mdaccel/simulation.h>

#include <cmath>
#include <cstdio>
#include <random>
#include <stdexcept>
#include <string>

namespace {

constexpr double density = 0.8442;
constexpr double temperature = 1.44;
constexpr double cutoff = 2.5;
constexpr int steps_between_rows = 50;

mdaccel::Model hot_crystal(int cells) {
  const double edge = std::cbrt(4 / density);
  mdaccel::Model model;
  model.box.high = {cells * edge, cells * edge, cells * edge};
  std::mt19937 engine(1);  // NOLINT(cert-msc32-c, cert-msc51-cpp): runs should repeat
  std::normal_distribution<double> thermal(0, std::sqrt(temperature));
  // A face-centered lattice is every other point of a cubic one.
  for (int z = 0; z < 2 * cells; ++z) {
    for (int y = 0; y < 2 * cells; ++y) {
      for (int x = (y + z) % 2; x < 2 * cells; x += 2) {
        model.positions.push_back({x * edge / 2, y * edge / 2, z * edge / 2});
        model.velocities.push_back({thermal(engine), thermal(engine), thermal(engine)});
      }
    }
  }
  model.types.assign(model.positions.size(), 0);
  model.masses = {1};
  model.potential = mdaccel::lennard_jones({{1, 1, cutoff, 4 * (std::pow(cutoff, -12) - std::pow(cutoff, -6))}});
  model.neighbors.skin = 0.3;
  model.timestep = 0.005;
  return model;
}

}  // namespace

int main(int argc, char** argv) try {
  const int cells = argc > 1 ? std::stoi(argv[1]) : 8;
  const int steps = argc > 2 ? std::stoi(argv[2]) : 200;
  if (cells < 1 || cells > 400) throw std::out_of_range("the cells must number from 1 to 400");
  mdaccel::Simulation simulation(hot_crystal(cells));
  const auto atoms = static_cast<double>(simulation.positions().size());
  std::printf("%.0f atoms on %s\nstep temperature energy\n", atoms, simulation.device().name.c_str());
  for (int step = 0; step <= steps; step += steps_between_rows) {
    if (step > 0) simulation.run(steps_between_rows);
    const mdaccel::Observables now = simulation.observe();
    std::printf("%4d %11.4f %.5f\n", step, 2 * now.kinetic_energy / (3 * atoms),
                (now.kinetic_energy + now.potential_energy) / atoms);
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "argon: %s\n", error.what());
  return 1;
}
