#pragma once

#include <array>
#include <vector>

namespace mdaccel {

/// Holds, for each interval of a table, the coefficients of 1, t, t^2 and t^3, with t from 0 to 1.
using Spline = std::vector<std::array<double, 4>>;

/// Returns the cubic in t that has these values and second derivatives at 0 and 1.
inline std::array<double, 4> cubic_from_curvatures(double first, double last, double first_curvature,
                                                   double last_curvature) {
  return {first, last - first - first_curvature / 3 - last_curvature / 6, first_curvature / 2,
          (last_curvature - first_curvature) / 6};
}

/// Appends the spline, times `factor`, as the records of four numbers that kernels/forces/pair/cubic_table.h looks up.
inline void append_records(std::vector<double>& records, const Spline& spline, double factor) {
  for (const auto& cubic : spline) {
    for (const double coefficient : cubic) records.push_back(factor * coefficient);
  }
}

}  // namespace mdaccel
