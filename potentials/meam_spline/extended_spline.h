#pragma once

#include <algorithm>
#include <cmath>
#include <functional>

#include "potentials/pair/spline.h"

namespace mdaccel {

/// Holds a cubic spline on equal intervals that continues as a straight line below its first knot and above its last.
class ExtendedSpline {
 public:
  /// Copies such a spline, from a function that gives its value and slope anywhere.
  ExtendedSpline(double first_knot, double last_knot, int intervals, const std::function<SplinePoint(double)>& function)
      : first_knot_(first_knot), last_knot_(last_knot), step_((last_knot - first_knot) / intervals) {
    const auto point_at = [&](double x, double length) {
      const SplinePoint point = function(x);
      return SplinePoint{point.value, point.slope * length};
    };
    records_.push_back(reparametrized(line_through(point_at(first_knot, step_)), -1, 1));
    // A file's knots are rounded, so the samples keep clear of them.
    constexpr double margin = 1.0 / 64;
    constexpr double width = 1 - 2 * margin;
    for (int k = 0; k < intervals; ++k) {
      const Cubic inner = cubic_between(point_at(first_knot + (k + margin) * step_, width * step_),
                                        point_at(first_knot + (k + margin + width) * step_, width * step_));
      records_.push_back(reparametrized(inner, -margin / width, 1 / width));
    }
    records_.push_back(line_through(point_at(last_knot, step_)));
  }

  /// Returns the argument beyond which the function is 0, or `limit` if that is less.
  double range(double limit) const { return records_.back() == Cubic{} ? std::min(last_knot_, limit) : limit; }

  /// Returns the largest magnitude at a knot.
  double magnitude() const {
    double largest = 0;
    for (std::size_t k = 1; k < records_.size(); ++k) largest = std::max(largest, std::abs(records_[k][0]));
    return largest;
  }

  /// Returns the records of extended_spline.cl.
  const Spline& records() const { return records_; }

  /// Fills in a SplineGrid, for records from `first_record` on and an argument that is measured in `unit`.
  template <typename Grid>
  void store(std::size_t first_record, double unit, Grid& grid) const {
    grid.steps_per_unit = unit / step_;
    grid.steps_remainder = unit / step_ - grid.steps_per_unit;
    grid.whole_offset = std::round(-first_knot_ / step_);
    grid.offset = -first_knot_ / step_ - grid.whole_offset;
    grid.intervals = static_cast<int>(records_.size()) - 2;
    grid.first = static_cast<int>(first_record);
  }

 private:
  double first_knot_;
  double last_knot_;
  double step_;
  Spline records_;
};

}  // namespace mdaccel
