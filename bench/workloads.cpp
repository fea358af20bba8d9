#include "bench/workloads.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <random>

namespace mdaccel::bench {
namespace {

Model hot_fcc_crystal(long atoms, double lattice_constant, double mass, double thermal_energy) {
  const double cells = static_cast<double>(atoms) / 4;
  const long edge = std::max(1L, std::lround(std::cbrt(cells)));
  const std::array<long, 3> counts{edge, edge, std::max(1L, std::lround(cells / static_cast<double>(edge * edge)))};
  Model model;
  for (int axis = 0; axis < 3; ++axis) model.box.high[axis] = lattice_constant * static_cast<double>(counts[axis]);
  std::mt19937 random(87287);
  std::normal_distribution<double> speed(0, std::sqrt(thermal_energy / mass));
  for (long cell = 0; cell < counts[0] * counts[1] * counts[2]; ++cell) {
    const std::array<long, 3> corner{cell % edge, cell / edge % edge, cell / edge / edge};
    for (Vec3 site : {Vec3{0, 0, 0}, Vec3{0.5, 0.5, 0}, Vec3{0.5, 0, 0.5}, Vec3{0, 0.5, 0.5}}) {
      for (int axis = 0; axis < 3; ++axis)
        site[axis] = lattice_constant * (site[axis] + static_cast<double>(corner[axis]));
      model.positions.push_back(site);
      model.velocities.push_back({speed(random), speed(random), speed(random)});
    }
  }
  model.types.assign(model.positions.size(), 0);
  model.masses = {mass};
  return model;
}

Model melt(long atoms) {
  Model model = hot_fcc_crystal(atoms, std::cbrt(4 / 0.8442), 1, 1.44);
  model.potential = lennard_jones({{1, 1, 2.5, 0}});
  model.neighbors = {0.3, 20, 0, /*check=*/false};
  model.timestep = 0.005;
  return model;
}

std::vector<double> sampled(double step, const std::function<double(double)>& function) {
  std::vector<double> samples(500);
  for (std::size_t k = 0; k < samples.size(); ++k) samples[k] = function(step * static_cast<double>(k));
  return samples;
}

// Copper in the second-moment form, in eV, angstroms and picoseconds, faded out before the cutoff.
Model copper(long atoms) {
  constexpr double cutoff = 4.95;
  constexpr double nearest = 2.556;
  const auto decay = [=](double r, double rate) {
    const double t = std::clamp((r - 4.0) / (cutoff - 4.0), 0.0, 1.0);
    return std::exp(-rate * (r / nearest - 1)) * (1 - t * t * (3 - 2 * t));
  };
  EmbeddedAtomTables tables{cutoff, 0.01, 0.1, {}, {}, {}};
  tables.embedding_energy = {sampled(tables.density_step, [](double density) { return -1.224 * std::sqrt(density); })};
  tables.density = {sampled(tables.distance_step, [&](double r) { return decay(r, 2 * 2.278); })};
  tables.pair_energy_times_r = {sampled(tables.distance_step, [&](double r) { return 0.171 * r * decay(r, 10.96); })};

  constexpr double mass_unit = 1.0364269e-4;
  constexpr double boltzmann = 8.617343e-5;
  Model model = hot_fcc_crystal(atoms, 3.615, 63.55 * mass_unit, 1600 * boltzmann);
  model.potential = embedded_atom(tables);
  model.neighbors = {1.0, 1, 5, /*check=*/true};
  model.timestep = 0.005;
  return model;
}

}  // namespace

Model make_workload(const std::string& name, long atoms) { return name == "eam" ? copper(atoms) : melt(atoms); }

}  // namespace mdaccel::bench
