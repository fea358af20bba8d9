#include "bench/workloads.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <random>
#include <utility>

namespace mdaccel::bench {
namespace {

// These are in fractions of a cubic cell.
const std::vector<Vec3> fcc_sites{{0, 0, 0}, {0.5, 0.5, 0}, {0.5, 0, 0.5}, {0, 0.5, 0.5}};

// `thermal_energy` is in mass times velocity squared.
Model hot_crystal(const std::vector<Vec3>& sites, long atoms, double lattice_constant, double mass,
                  double thermal_energy) {
  const double cells = static_cast<double>(atoms) / static_cast<double>(sites.size());
  const long edge = std::max(1L, std::lround(std::cbrt(cells)));
  const std::array<long, 3> counts{edge, edge, std::max(1L, std::lround(cells / static_cast<double>(edge * edge)))};
  Model model;
  for (int axis = 0; axis < 3; ++axis) model.box.high[axis] = lattice_constant * static_cast<double>(counts[axis]);
  std::mt19937 random(87287);
  std::normal_distribution<double> speed(0, std::sqrt(thermal_energy / mass));
  for (long cell = 0; cell < counts[0] * counts[1] * counts[2]; ++cell) {
    const std::array<long, 3> corner{cell % edge, cell / edge % edge, cell / edge / edge};
    for (Vec3 site : sites) {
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
  Model model = hot_crystal(fcc_sites, atoms, std::cbrt(4 / 0.8442), 1, 1.44);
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
  Model model = hot_crystal(fcc_sites, atoms, 3.615, 63.55 * mass_unit, 1600 * boltzmann);
  model.potential = embedded_atom(tables);
  model.neighbors = {1.0, 1, 5, /*check=*/true};
  model.timestep = 0.005;
  return model;
}

// The parameters are those of Tersoff, Phys Rev B, 37, 6991 (1988).
Model silicon(long atoms) {
  std::vector<Vec3> diamond = fcc_sites;
  for (const Vec3& site : fcc_sites) diamond.push_back({site[0] + 0.25, site[1] + 0.25, site[2] + 0.25});
  const Units metal = units("metal");
  Model model = hot_crystal(diamond, atoms, 5.431, 28.06, 1000 * metal.boltz / metal.mvv2e);
  model.units = metal;
  model.potential =
      three_body_style("tersoff", {"Si"},
                       {{{"Si", "Si", "Si"},
                         {3, 1, 1.3258, 4.8381, 2.0417, 0, 22.956, 0.33675, 1.3258, 95.373, 3, 0.2, 3.2394, 3264.7}}});
  model.neighbors = {1.0, 1, 5, /*check=*/true};
  model.timestep = 0.001;
  return model;
}

// Rigid SPC/E water at 300 K, which starts on a cubic lattice with each molecule turned about z and x at random.
// Berendsen, Grigera, Straatsma, J Phys Chem, 91, 6269 (1987).
Model water(long atoms) {
  constexpr double opening = 109.47;
  const Units real = units("real");
  Model model = hot_crystal({{0.5, 0.5, 0.5}}, atoms / 3, 3.107, 18.015, 300 * real.boltz / real.mvv2e);
  const std::vector<Vec3> centers = std::exchange(model.positions, {});
  const std::vector<Vec3> velocities = std::exchange(model.velocities, {});
  model.types.clear();
  std::mt19937 random(4928);
  std::uniform_real_distribution<double> angle(0, 2 * M_PI);
  for (std::size_t molecule = 0; molecule < centers.size(); ++molecule) {
    const auto oxygen = static_cast<int>(model.positions.size());
    const Vec3& x = model.positions.emplace_back(centers[molecule]);
    const double turn = angle(random);
    const double tilt = angle(random);
    const auto hydrogen = [&](double phi) {
      return Vec3{x[0] + std::cos(phi), x[1] + std::sin(phi) * std::cos(tilt), x[2] + std::sin(phi) * std::sin(tilt)};
    };
    model.positions.insert(model.positions.end(), {hydrogen(turn), hydrogen(turn + opening * M_PI / 180)});
    model.velocities.insert(model.velocities.end(), 3, velocities[molecule]);
    model.types.insert(model.types.end(), {0, 1, 1});
    model.charges.insert(model.charges.end(), {-0.8476, 0.4238, 0.4238});
    model.bonds.atoms.insert(model.bonds.atoms.end(), {oxygen, oxygen + 1, oxygen, oxygen + 2});
    model.angles.atoms.insert(model.angles.atoms.end(), {oxygen + 1, oxygen, oxygen + 2});
  }
  model.units = real;
  model.masses = {15.9994, 1.00794};
  model.potential =
      pair_style("lj/cut/coul/long", {{"cutoff", 9.8}},
                 {{0, 0, {{"epsilon", 0.15535}, {"sigma", 3.166}}}, {1, 1, {{"epsilon", 0}, {"sigma", 0}}}});
  model.kspace = KSpaceSettings{1e-4};
  model.bonds.coefficients = {{"zero", {{"r0", 1}}}};
  model.bonds.types.resize(2 * centers.size());
  model.angles.coefficients = {{"zero", {{"theta0", opening}}}};
  model.angles.types.resize(centers.size());
  model.shake = {{0}, {0}, /*tolerance=*/1e-4};
  model.ensemble.temp = {300, 300, 100};
  model.neighbors = {2.0, 1, 0, /*check=*/true};
  model.timestep = 2;
  return model;
}

}  // namespace

Model make_workload(const std::string& name, long atoms) {
  if (name == "tersoff") return silicon(atoms);
  if (name == "water") return water(atoms);
  return name == "eam" ? copper(atoms) : melt(atoms);
}

}  // namespace mdaccel::bench
