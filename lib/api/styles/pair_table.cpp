// Turns samples over r into the tables over r^2 that the pair loop reads.
#include "lib/api/styles/pair_values.h"
#include "potentials/pair/table.h"

namespace mdaccel {
namespace {

// Equal steps in r^2 are longest in r at the inner end. There they match the samples' steps, up to this many.
constexpr double most_table_intervals = 1 << 17;

// Returns the energy and the force over r that Hermite's cubics through the samples give at this r^2.
std::array<double, 2> interpolated(const PairSamples& samples, double r_squared) {
  const std::size_t intervals = samples.energies.size() - 1;
  const double step = (samples.cutoff - samples.inner) / static_cast<double>(intervals);
  const double r = std::sqrt(r_squared);
  const double place = std::max((r - samples.inner) / step, 0.0);
  const std::size_t k = std::min(static_cast<std::size_t>(place), intervals - 1);
  const Cubic cubic = cubic_between({samples.energies[k], -samples.forces[k] * step},
                                    {samples.energies[k + 1], -samples.forces[k + 1] * step});
  const SplinePoint point = point_on(cubic, place - static_cast<double>(k));
  return {point.value, -point.slope / step / r};
}

// Returns the cubic that has these values at 0, 1/3, 2/3 and 1.
Cubic cubic_through(const std::array<double, 4>& y) {
  return cubic_between({y[0], (-11 * y[0] + 18 * y[1] - 9 * y[2] + 2 * y[3]) / 2},
                       {y[3], (11 * y[3] - 18 * y[2] + 9 * y[1] - 2 * y[0]) / 2});
}

PairTable table_over_squares(const PairSamples& samples) {
  const double stretch = (samples.cutoff + samples.inner) / (2 * samples.inner);
  const auto intervals = static_cast<int>(
      std::min(std::ceil(stretch * static_cast<double>(samples.energies.size())), most_table_intervals));
  PairTable table;
  table.inner_squared = samples.inner * samples.inner;
  table.step = (samples.cutoff * samples.cutoff - table.inner_squared) / intervals;
  for (int interval = 0; interval < intervals; ++interval) {
    std::array<std::array<double, 4>, 2> values{};
    for (int k = 0; k < 4; ++k) {
      const std::array<double, 2> point =
          interpolated(samples, table.inner_squared + (interval + k / 3.0) * table.step);
      values[0][k] = point[0];
      values[1][k] = point[1];
    }
    table.energy.push_back(cubic_through(values[0]));
    table.force_over_r.push_back(cubic_through(values[1]));
  }
  return table;
}

}  // namespace

Potential pair_table(const std::vector<PairSamples>& tables) {
  const int types = count_types("a pair table", tables);
  const auto require = [](bool condition, int i, int j, const char* complaint) {
    if (!condition) throw Error("pair table, types " + std::to_string(i) + " " + std::to_string(j) + ": " + complaint);
  };
  std::vector<TabulatedPair> pairs(types * types);
  std::vector<PairTable> converted;
  for (const PairSamples& samples : tables) {
    const int i = samples.first_type;
    const int j = samples.second_type;
    require(pairs[i * types + j].cutoff == 0, i, j, "the samples are given twice");
    require(samples.inner > 0 && samples.cutoff > samples.inner && std::isfinite(samples.cutoff), i, j,
            "inner must lie between 0 and the cutoff");
    require(samples.energies.size() >= 2 && samples.forces.size() == samples.energies.size(), i, j,
            "energies and forces need the same length, two or more");
    for (std::size_t k = 0; k < samples.forces.size(); ++k)
      require(std::isfinite(samples.energies[k] + samples.forces[k]), i, j, "a sample is not a number");
    pairs[i * types + j] = pairs[j * types + i] = {samples.cutoff, static_cast<int>(converted.size())};
    converted.push_back(table_over_squares(samples));
  }
  for (int pair = 0; pair < types * types; ++pair)
    require(pairs[pair].cutoff > 0, pair / types, pair % types, "the samples are missing");
  return tabulated(std::move(pairs), std::move(converted));
}

}  // namespace mdaccel
