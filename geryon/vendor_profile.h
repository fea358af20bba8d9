// What kernels may assume of each vendor's hardware.
#pragma once

#include <optional>
#include <string>

#include "geryon/source.h"
#include "geryon/survey.h"

namespace geryon {

struct VendorProfile {
  const char* name;
  const char* vendor_word;  ///< in the vendor string of its GPUs
  int simd_lanes;           ///< 1 where no lock step is assumed
  bool has_shuffles;        ///< otherwise lanes talk through local memory
  bool inline_ptx;
  int block_size;
  int threads_per_compute_unit;  ///< how many keep one busy
  /// Otherwise doubles and 64-bit atomics are off limits, even where the device has them.
  bool allows_64_bits = true;
};

VendorProfile profile_for(const DeviceInfo& device);
std::optional<VendorProfile> profile_named(const std::string& name);
Defines defines_of(const VendorProfile& profile);

}  // namespace geryon
