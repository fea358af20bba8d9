#pragma once

#include <array>
#include <vector>

namespace mdaccel {

/// Holds the coefficients of 1, t, t^2 and t^3.
using Cubic = std::array<double, 4>;
/// Holds a cubic for each interval of a table, with t from 0 to 1.
using Spline = std::vector<Cubic>;

/// Holds a function's value and its slope.
struct SplinePoint {
  double value, slope;
};

/// Returns a cubic's value and slope at t.
inline SplinePoint point_on(const Cubic& c, double t) {
  return {c[0] + t * (c[1] + t * (c[2] + t * c[3])), c[1] + t * (2 * c[2] + 3 * t * c[3])};
}

/// Returns the straight line that has this value and slope at 0.
inline Cubic line_through(SplinePoint point) { return {point.value, point.slope, 0, 0}; }

/// Returns Hermite's cubic, which has these values and slopes at 0 and 1.
inline Cubic cubic_between(SplinePoint start, SplinePoint end) {
  const double rise = end.value - start.value;
  return {start.value, start.slope, 3 * rise - 2 * start.slope - end.slope, start.slope + end.slope - 2 * rise};
}

/// Returns the cubic whose value at t is that of `c` at offset + stretch t.
inline Cubic reparametrized(const Cubic& c, double offset, double stretch) {
  const SplinePoint start = point_on(c, offset);
  return {start.value, start.slope * stretch, (c[2] + 3 * offset * c[3]) * stretch * stretch,
          c[3] * stretch * stretch * stretch};
}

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
