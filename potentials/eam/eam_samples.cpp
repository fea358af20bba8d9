// Implements the public API's embedded-atom potential, which makes its splines from sampled functions.
#include <utility>

#include "lib/core/error.h"
#include "potentials/eam/eam.h"

namespace mdaccel {
namespace {

using Samples = std::vector<double>;
constexpr std::size_t fewest_samples = 5;

// Returns the slope for each step at sample k, by a finite difference of the highest order that fits, up to the fourth.
double slope_at(const Samples& y, std::size_t k) {
  const std::size_t last = y.size() - 1;
  if (k == 0) return y[1] - y[0];
  if (k == last) return y[last] - y[last - 1];
  if (k == 1 || k == last - 1) return (y[k + 1] - y[k - 1]) / 2;
  return (8 * (y[k + 1] - y[k - 1]) - (y[k + 2] - y[k - 2])) / 12;
}

// Returns a cubic Hermite spline through each table. Throws unless each has `length` samples, and those are enough.
std::vector<Spline> hermite_splines(const std::vector<Samples>& tables, std::size_t length) {
  std::vector<Spline> splines;
  for (const Samples& y : tables) {
    if (y.size() != length || length < fewest_samples) {
      throw Error("embedded-atom tables of one argument need the same number of samples, five or more");
    }
    Spline& spline = splines.emplace_back();
    for (std::size_t k = 0; k + 1 < length; ++k)
      spline.push_back(cubic_between({y[k], slope_at(y, k)}, {y[k + 1], slope_at(y, k + 1)}));
  }
  return splines;
}

}  // namespace

Potential embedded_atom(const EmbeddedAtomTables& tables) {
  const std::size_t count = tables.embedding_energy.size();
  if (count == 0 || tables.density.size() != count * count || tables.pair_energy_times_r.size() != count * count) {
    throw Error("an embedded-atom potential needs one embedding energy for each type, and two tables for each pair");
  }
  if (!(tables.distance_step > 0 && tables.density_step > 0)) throw Error("embedded-atom steps must be positive");
  const std::size_t distances = tables.density.front().size();
  const std::size_t densities = tables.embedding_energy.front().size();
  EamSplines splines{tables.distance_step,
                     tables.density_step,
                     tables.density_step * static_cast<double>(densities - 1),
                     hermite_splines(tables.density, distances),
                     hermite_splines(tables.pair_energy_times_r, distances),
                     hermite_splines(tables.embedding_energy, densities)};
  std::vector<EamPair> pairs;
  std::vector<EamType> types;
  const int n = static_cast<int>(count);
  for (int i = 0; i < n; ++i) {
    types.push_back({1, i});
    for (int j = 0; j < n; ++j) pairs.push_back({tables.cutoff, 1, i * n + j, j * n + i, i * n + j});
  }
  return embedded_atom(std::move(pairs), std::move(types), std::move(splines));
}

}  // namespace mdaccel
