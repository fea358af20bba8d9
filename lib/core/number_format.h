// The host's view of the kernels' number types and shared structs.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <vector>

#include "geryon/device.h"
#include "kernels/core/records.h"
#include "mdaccel/device.h"

namespace mdaccel {

#include "kernels/core/fixed_point.h"

using geryon::Buffer;
using geryon::KernelParams;

/// Appends one struct's bytes to an array of them.
inline void append(KernelParams& all, const KernelParams& one) { all.insert(all.end(), one.begin(), one.end()); }

/// Converts a length in the host's units to a kernel's `coord`, which is a double or 64-bit fixed point, and back.
class CoordScale {
 public:
  explicit CoordScale(double length_unit) : coords_per_length_(std::ldexp(1 / length_unit, COORD_FRACTION_BITS)) {}

  /// Stores a length as a coord. In fixed point, one that is out of range becomes the value that stands for NaN.
  void store(double length, double& coord) const { coord = length; }
  void store(double length, std::int64_t& coord) const {
    const double scaled = length * coords_per_length_;
    coord = std::abs(scaled) < static_cast<double>(lost) ? std::llrint(scaled) : lost;
  }
  /// Stores a bound, which may lie any distance away. In fixed point it is clamped to half the range.
  void store_clamped(double length, double& coord) const { coord = length; }
  void store_clamped(double length, std::int64_t& coord) const {
    store(std::clamp(length, -largest_length() / 2, largest_length() / 2), coord);
  }
  /// Returns the length that a fixed-point coord stands for, or NaN if it is out of range.
  double length(std::int64_t coord) const {
    return std::abs(coord) < lost ? static_cast<double>(coord) / coords_per_length_
                                  : std::numeric_limits<double>::quiet_NaN();
  }
  /// Returns the length at which fixed point runs out of range.
  double largest_length() const { return static_cast<double>(lost) / coords_per_length_; }

 private:
  static constexpr std::int64_t lost = std::int64_t{1} << COORD_RANGE_BITS;
  double coords_per_length_;
};

/// Describes the kernels' number types, and lays out kernel parameters in them; see kernels/core/precision.h.
struct NumberFormat {
  Precision precision = Precision::mixed;
  double length_unit = 1;  ///< the kernels' LENGTH_UNIT, in the host's length units

  std::size_t real_bytes() const { return precision == Precision::full ? 8 : 4; }
  std::size_t accum_bytes() const { return precision == Precision::single ? 4 : 8; }
  std::size_t postype_bytes() const { return 4 * real_bytes(); }
  /// A coord3 has this size in every precision.
  static constexpr std::size_t coord3_bytes = 24;

  /// Returns the square of a host's length, in units of LENGTH_UNIT^2.
  double squared(double length) const { return length / length_unit * (length / length_unit); }

  /// Returns how far two atoms and the box together may move between rebuilds, in the host's length units, before a
  /// listed pair's float separation can wrap around to within the cutoff. A PosType wraps every 16 LENGTH_UNIT. The
  /// pair's first distance and the cutoff take less than 2 of those each, and virtual sites' offsets less than 1.
  double safe_span() const { return ((1 << (32 - PACKED_FRACTION_BITS)) - 5) * length_unit; }
  /// Returns one atom's share of that in a box at rest.
  double longest_safe_displacement() const { return safe_span() / 2; }

  /// Returns a shared struct in this precision's layout, zeroed and then handed to `fill`.
  template <template <typename, typename, typename> class Struct, typename Fill>
  KernelParams params(const Fill& fill) const {
    if (precision == Precision::single) return filled<Struct<float, float, std::int64_t>>(fill);
    if (precision == Precision::mixed) return filled<Struct<float, double, double>>(fill);
    return filled<Struct<double, double, double>>(fill);
  }

  /// Returns the values as an array of `real`.
  KernelParams reals(const std::vector<double>& values) const { return numbers(values, real_bytes()); }
  /// Returns the values as an array of `accum`.
  KernelParams accums(const std::vector<double>& values) const { return numbers(values, accum_bytes()); }
  /// Appends a value to such an array.
  void append_accum(KernelParams& array, double value) const {
    const auto narrow = static_cast<float>(value);
    const auto* first = accum_bytes() == sizeof(double) ? reinterpret_cast<const std::byte*>(&value)
                                                        : reinterpret_cast<const std::byte*>(&narrow);
    array.insert(array.end(), first, first + accum_bytes());
  }

 private:
  static KernelParams numbers(const std::vector<double>& values, std::size_t bytes) {
    if (bytes == sizeof(double)) return bytes_of(values.data(), values.size());
    return bytes_of(std::vector<float>(values.begin(), values.end()).data(), values.size());
  }

  template <typename Value>
  static KernelParams bytes_of(const Value* values, std::size_t count) {
    const auto* first = reinterpret_cast<const std::byte*>(values);
    return {first, first + count * sizeof(Value)};
  }

  template <typename Value, typename Fill>
  static KernelParams filled(const Fill& fill) {
    Value value;
    std::memset(&value, 0, sizeof(value));  // padding too, since parameters are compared as bytes
    fill(value);
    return bytes_of(&value, 1);
  }
};

}  // namespace mdaccel
