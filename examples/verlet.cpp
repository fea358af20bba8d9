// An engine with an integrator of its own, which takes only the forces from mdaccel. Its potential is a formula.
#include <mdaccel/force_calculator.h>

#include <cmath>
#include <cstdio>
#include <exception>
#include <vector>

namespace {

constexpr int edge = 7;
constexpr int atoms = edge * edge * edge;
constexpr double spacing = 1.1;
constexpr double timestep = 0.002;
constexpr int steps = 500;

mdaccel::Model fluid() {
  mdaccel::Model model;
  model.box.high = {edge * spacing, edge * spacing, edge * spacing};
  model.types.assign(atoms, 0);
  model.potential = mdaccel::pair_formula("4 * epsilon * s * (s - 1); s = (sigma / r)^6", {{"cutoff", 2.5}},
                                          {{0, 0, {{"epsilon", 1}, {"sigma", 1}}}}, {std::nullopt, /*shift=*/true});
  model.neighbors.skin = 0.3;
  return model;
}

}  // namespace

int main() try {
  std::vector<double> x;
  std::vector<double> v;
  for (int atom = 0; atom < atoms; ++atom) {
    for (const int cell : {atom % edge, atom / edge % edge, atom / edge / edge}) {
      x.push_back(spacing * cell);
      v.push_back(2 * std::sin(static_cast<double>(x.size() * x.size())));
    }
  }
  std::vector<double> f(x.size());

  mdaccel::ForceCalculator calculator(fluid());
  const mdaccel::ForceArrays arrays{atoms, x.data(), f.data()};
  double potential = calculator.compute(arrays).energy;
  std::printf("step kinetic total\n");
  for (int step = 0; step <= steps; ++step) {
    double kinetic = 0;
    for (const double speed : v) kinetic += speed * speed / 2;
    if (step % 50 == 0) std::printf("%4d %.5f %.5f\n", step, kinetic / atoms, (kinetic + potential) / atoms);

    // The masses are 1, and the atoms are never wrapped into the box.
    for (std::size_t k = 0; k < x.size(); ++k) {
      v[k] += timestep / 2 * f[k];
      x[k] += timestep * v[k];
    }
    potential = calculator.compute(arrays).energy;
    for (std::size_t k = 0; k < x.size(); ++k) v[k] += timestep / 2 * f[k];
  }
  std::printf("%ld neighbor builds\n", calculator.neighbor_builds());
} catch (const std::exception& error) {
  std::fprintf(stderr, "verlet: %s\n", error.what());
  return 1;
}
