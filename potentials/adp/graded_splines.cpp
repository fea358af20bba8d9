#include "potentials/adp/graded_splines.h"

#include <algorithm>
#include <cmath>

#include "kernels/core/shared.h"
#include "lib/core/error.h"

namespace mdaccel {
namespace {

#include "potentials/adp/graded_table.cl"

// A float holds an entry of the index exactly up to here.
constexpr std::size_t most_intervals = (1 << 24) / GRADE_DIVISOR - 2 * INTERVALS_PER_CELL;

// Returns, for each cell, the largest magnitudes from there or from the middle of the range outward.
std::vector<SplinePoint> sizes_by_cell(const Spline& spline) {
  std::vector<SplinePoint> sizes(spline.size() / INTERVALS_PER_CELL);
  SplinePoint largest{0, 0};
  for (std::size_t k = spline.size(); k-- > 0;) {
    largest = {std::max(largest.value, std::abs(spline[k][0])), std::max(largest.slope, std::abs(spline[k][1]))};
    sizes[k / INTERVALS_PER_CELL] = largest;
  }
  const std::size_t middle = sizes.size() / 2;
  std::fill(sizes.begin() + static_cast<std::ptrdiff_t>(middle), sizes.end(), SplinePoint(sizes[middle]));
  return sizes;
}

// Returns the cubic that joins the ends of `span` intervals from `first` on.
Cubic merged(const Spline& spline, std::size_t first, int span) {
  if (span == 1) return spline[first];
  const SplinePoint start = point_on(spline[first], 0);
  const SplinePoint end = point_on(spline[first + span - 1], 1);
  return cubic_between({start.value, start.slope * span}, {end.value, end.slope * span});
}

// Returns whether cubics that each take `span` intervals follow a spline through one cell.
bool follows(const Spline& spline, std::size_t cell, int span, SplinePoint allowed) {
  for (std::size_t first = cell * INTERVALS_PER_CELL; first < (cell + 1) * INTERVALS_PER_CELL; first += span) {
    const Cubic cubic = merged(spline, first, span);
    for (int half = 1; half < 2 * span; ++half) {
      const SplinePoint found = point_on(cubic, 0.5 * half / span);
      const SplinePoint wanted = point_on(spline[first + half / 2], 0.5 * (half % 2));
      if (!(std::abs(found.value - wanted.value) <= allowed.value &&
            std::abs(found.slope / span - wanted.slope) <= allowed.slope))
        return false;
    }
  }
  return true;
}

}  // namespace

GradedSplines::GradedSplines(std::vector<Spline> originals, double tolerance)
    : cells((originals.front().size() + INTERVALS_PER_CELL - 1) / INTERVALS_PER_CELL), splines(originals.size()) {
  if (originals.front().size() > most_intervals)
    throw Error("a table over the distance takes at most " + std::to_string(most_intervals) + " samples");
  const std::size_t padding = cells * INTERVALS_PER_CELL - originals.front().size();
  start = static_cast<double>(padding) / INTERVALS_PER_CELL;
  std::vector<int> spans(cells, tolerance > 0 ? int{INTERVALS_PER_CELL} : 1);
  for (Spline& spline : originals) {
    spline.insert(spline.begin(), padding, Cubic{});
    const std::vector<SplinePoint> sizes = sizes_by_cell(spline);
    for (std::size_t cell = 0; cell < cells; ++cell) {
      const SplinePoint allowed{tolerance * sizes[cell].value, tolerance * sizes[cell].slope};
      while (spans[cell] > 1 && !follows(spline, cell, spans[cell], allowed)) spans[cell] /= 2;
    }
  }
  const auto start_cell = [&](int count) {
    index.push_back(static_cast<double>(splines.front().size()) + 1.0 * count / GRADE_DIVISOR);
  };
  for (std::size_t cell = 0; cell < cells; ++cell) {
    start_cell(INTERVALS_PER_CELL / spans[cell]);
    if (spans[cell] < INTERVALS_PER_CELL) first_plain = cell + 1;
    for (std::size_t first = cell * INTERVALS_PER_CELL; first < (cell + 1) * INTERVALS_PER_CELL; first += spans[cell]) {
      for (std::size_t k = 0; k < splines.size(); ++k) splines[k].push_back(merged(originals[k], first, spans[cell]));
    }
  }
  // An argument at the very end falls into one more cell.
  start_cell(1);
  for (std::size_t k = 0; k < splines.size(); ++k) {
    const SplinePoint end = point_on(originals[k].back(), 1);
    splines[k].push_back(line_through({end.value, end.slope * INTERVALS_PER_CELL}));
  }
  index.resize((index.size() + 3) / 4 * 4);
}

}  // namespace mdaccel
