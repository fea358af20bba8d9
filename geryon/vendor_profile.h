// What kernels may assume of each vendor's hardware.
#pragma once

#include <optional>
#include <string>

#include "geryon/source.h"
#include "geryon/survey.h"

namespace geryon {

/// Says how the lanes of a block pass values to each other.
enum class LaneExchange { local_memory, shuffles };
/// Says whether kernels may hold NVIDIA's assembly.
enum class Dialect { portable, inline_ptx };
/// Says which number widths kernels may use. With `no_64_bits`, doubles and 64-bit atomics are off limits even where
/// the device has them.
enum class Widths { all, no_64_bits };

/// Holds the launch sizes and the instructions that kernels use on one vendor's GPUs.
struct VendorProfile {
  const char* name;
  const char* vendor_word;  ///< in the vendor string of its GPUs
  int simd_lanes;           ///< 1 where no lock step is assumed
  LaneExchange lane_exchange;
  Dialect dialect;
  int block_size;
  int threads_per_compute_unit;  ///< how many keep one busy
  Widths widths = Widths::all;

  bool has_shuffles() const { return lane_exchange == LaneExchange::shuffles; }
  bool has_inline_ptx() const { return dialect == Dialect::inline_ptx; }
  bool allows_64_bits() const { return widths == Widths::all; }
};

/// Returns the profile of a device's vendor under its API. CPUs and unknown vendors get the generic one.
VendorProfile profile_for(const DeviceInfo& device);
/// Returns the profile of this name, if there is one.
std::optional<VendorProfile> profile_named(const std::string& name);
/// Returns the macros through which kernels see a profile; see kernels/core/prelude.h.
Defines defines_of(const VendorProfile& profile);

}  // namespace geryon
