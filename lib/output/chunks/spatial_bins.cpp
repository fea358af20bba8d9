#include "lib/output/chunks/spatial_bins.h"

#include "lib/ops/values/sources.h"

namespace mdaccel {
namespace {

// The box's numbers, each evaluated once.
struct BoxValues {
  BoxValues() {
    for (int axis = 0; axis < 3; ++axis) {
      low[axis] = values::box_low(axis), high[axis] = values::box_high(axis);
      length[axis] = high[axis] - low[axis];
    }
  }

  Value3 low, high, length;
};

Value3 fractions_of_edges(const Value3& position, const BoxValues& box, bool is_triclinic) {
  const Value3 d = position - box.low;
  const auto& [lx, ly, lz] = box.length;
  Value3 fractions{1 / lx * d[0], 1 / ly * d[1], 1 / lz * d[2]};
  if (!is_triclinic) return fractions;
  const Value xy = values::box_tilt(0), xz = values::box_tilt(1), yz = values::box_tilt(2);
  fractions[0] = fractions[0] + -xy / (lx * ly) * d[1] + (yz * xy - ly * xz) / (lx * ly * lz) * d[2];
  fractions[1] = fractions[1] + -yz / (ly * lz) * d[2];
  return fractions;
}

Value wrapped_once(const Value& x, const Value& low, const Value& high, const Value& length) {
  const Value raised({"%0 < %1 ? %0 + %2 : %0", {x, low, length}});
  return Value({"%0 >= %1 ? %0 - %2 : %0", {raised, high, length}});
}

// In a tilted box a coordinate may lie several lengths outside.
Value wrapped_fully(const Value& x, const Value& low, const Value& high, const Value& length) {
  const Value raised({"%0 < %1 ? %0 + ceil((%1 - %0) / %2) * %2 : %0", {x, low, length}});
  return Value({"%0 >= %1 ? %0 - (floor((%0 - %1) / %2) + 1) * %2 : %0", {raised, high, length}});
}

// Appends the interval of `x` to the choice, as the fastest digit of its ID, which counts from 0 here.
void add_digit(ChunkChoice& choice, const Value& x, const Intervals& intervals) {
  const Value index({"trunc(rounded_product(%0 - %1, %2)) - (%0 < %1)", {x, intervals.start, intervals.inverse_width}});
  choice.is_included = Value(
      {"%0 != 0 && (%1 >= 0 || %2 != 0) && (%1 < %3 || %4 != 0)",
       {choice.is_included, index, intervals.keeps_below ? 1 : 0, intervals.count, intervals.keeps_above ? 1 : 0}});
  choice.id = Value({"%0 * %1 + fmin(fmax(%2, ACCUM(0.0)), %1 - 1)", {choice.id, intervals.count, index}});
}

Value radius_of_shell(const SpatialBins& bins, const Value3& position, const BoxValues& box) {
  const bool is_sphere = bins.layers.empty();
  Value square;
  for (const int axis : bins.radial_axes) {
    Value d = position[axis];
    if (bins.is_periodic[axis])
      d = (is_sphere ? wrapped_fully : wrapped_once)(d, box.low[axis], box.high[axis], box.length[axis]);
    d = d - bins.center[axis];
    if (bins.is_periodic[axis] && bins.takes_nearest_image) {
      d = Value({is_sphere ? "fabs(%0) > %1 / 2 ? %0 - rint(%0 / %1) * %1 : %0"
                           : "fabs(%0) > %1 / 2 ? (%0 < 0 ? %0 + %1 : %0 - %1) : %0",
                 {d, box.length[axis]}});
    }
    square = square + d * d;
  }
  return calculate("sqrt", square);
}

// Shells keep the radii that they were set up with, so only a cylinder's axis counts.
template <typename Number>
Number product_of_scaling_lengths(const SpatialBins& bins, const std::array<Number, 3>& lengths) {
  if (bins.radial_axes.empty()) return lengths[0] * lengths[1] * lengths[2];
  return bins.layers.empty() ? Number(1) : lengths[bins.layers.front().axis];
}

}  // namespace

ChunkChoice choose_bin(const SpatialBins& bins) {
  const BoxValues box;
  const Value3 position = values::position();
  ChunkChoice choice;
  if (!bins.radial_axes.empty()) add_digit(choice, radius_of_shell(bins, position, box), bins.shells);
  const Value3 place = bins.is_reduced ? fractions_of_edges(position, box, bins.is_triclinic) : position;
  for (const auto& [axis, intervals] : bins.layers) {
    Value x = place[axis];
    if (bins.is_periodic[axis])
      x = bins.is_reduced ? wrapped_once(x, 0, 1, 1) : wrapped_once(x, box.low[axis], box.high[axis], box.length[axis]);
    add_digit(choice, x, intervals);
  }
  choice.id = choice.id + 1;
  return choice;
}

double reduced_volume_scale(const SpatialBins& bins, const Vec3& lengths) {
  return product_of_scaling_lengths(bins, lengths);
}

Value reduced_volume_scale(const SpatialBins& bins) { return product_of_scaling_lengths(bins, BoxValues().length); }

}  // namespace mdaccel
