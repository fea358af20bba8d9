// Writes the tables that tabulated.cl and gaussian_mixture.cl read.
#pragma once

#include <cmath>
#include <vector>

#include "potentials/pair/spline.h"

namespace mdaccel {

/// Holds a function at equally spaced nodes, with its second derivatives if it is a spline.
struct Nodes {
  const double* values;
  /// This is null for linear interpolation.
  const double* curvatures;

  /// Returns the cubic between two nodes, in the fraction of their `spacing`.
  std::array<double, 4> cubic(int first, int last, double spacing) const {
    if (curvatures == nullptr) return cubic_from_curvatures(values[first], values[last], 0, 0);
    return cubic_from_curvatures(values[first], values[last], curvatures[first] * spacing * spacing,
                                 curvatures[last] * spacing * spacing);
  }

  /// Returns the line beyond the last node, whose rise goes on changing as it did over the last two intervals.
  std::array<double, 4> line_beyond(int last) const {
    const auto rise = [&](int to) { return values[std::max(to, 1)] - values[std::max(to, 1) - 1]; };
    return {values[last], 2 * rise(last) - rise(last - 1), 0, 0};
  }
};

/// Says what follows a table's last node: one interval of extrapolation, or the first node again.
enum class TableEnd { open, periodic };

/// Appends `count` intervals to `table`, and returns the index of the first. If `forces` has no values, the slope is
/// that of the energy.
inline double append_intervals(std::vector<double>& table, Nodes energies, Nodes forces, int count, double spacing,
                               TableEnd end) {
  const auto first = static_cast<double>(table.size());
  for (int k = 0; k < count; ++k) {
    const auto piece = [&](const Nodes& nodes) {
      return k + 1 == count && end == TableEnd::open ? nodes.line_beyond(k) : nodes.cubic(k, (k + 1) % count, spacing);
    };
    const std::array<double, 4> energy = piece(energies);
    append_records(table, {energy}, 1);
    if (forces.values != nullptr) {
      append_records(table, {piece(forces)}, -1);
    } else {
      append_records(table, {{energy[1], 2 * energy[2], 3 * energy[3], 0}}, 1 / spacing);
    }
  }
  return first;
}

/// Appends `count` Gaussian peaks to `table`, and returns the index of the first.
inline double append_peaks(std::vector<double>& table, int count, const double* areas, const double* centers,
                           const double* widths) {
  const auto first = static_cast<double>(table.size());
  for (int k = 0; k < count; ++k)
    table.insert(table.end(), {areas[k] / (widths[k] * std::sqrt(M_PI_2)), centers[k], 2 / (widths[k] * widths[k])});
  return first;
}

}  // namespace mdaccel
