#include "geryon/vendor_profile.h"

#include <array>

namespace geryon {
namespace {

// Only NVIDIA's shuffles are reachable from OpenCL C 1.2, through inline PTX.
constexpr VendorProfile generic{"generic", "", 1, LaneExchange::local_memory, Dialect::portable, 64, 1};
constexpr std::array<VendorProfile, 7> profiles{{
    {"nvidia", "NVIDIA", 32, LaneExchange::shuffles, Dialect::inline_ptx, 128, 768},
    {"amd", "Advanced Micro Devices", 64, LaneExchange::local_memory, Dialect::portable, 256, 768},
    {"amd", "AMD", 64, LaneExchange::local_memory, Dialect::portable, 256, 768},  // as Mesa spells it
    {"intel", "Intel", 1, LaneExchange::local_memory, Dialect::portable, 128, 64},
    {"apple", "Apple", 32, LaneExchange::local_memory, Dialect::portable, 128, 768},
    generic,
    {"nofp64", "", 1, LaneExchange::local_memory, Dialect::portable, 64, 1, Widths::no_64_bits},
}};

// HIP has shuffles of its own. AMD's Instinct cards have 64 lanes, and its newer Radeons 32.
VendorProfile under_hip(VendorProfile profile, int simd_lanes) {
  profile.simd_lanes = simd_lanes;
  profile.lane_exchange = LaneExchange::shuffles;
  profile.dialect = Dialect::portable;
  return profile;
}

}  // namespace

VendorProfile profile_for(const DeviceInfo& device) {
  for (const VendorProfile& profile : profiles) {
    if (device.is_gpu && device.vendor.find(profile.vendor_word) != std::string::npos)
      return device.api == Api::hip ? under_hip(profile, device.simd_lanes) : profile;
  }
  return generic;
}

std::optional<VendorProfile> profile_named(const std::string& name) {
  for (const VendorProfile& profile : profiles) {
    if (name == profile.name) return profile;
  }
  return std::nullopt;
}

Defines defines_of(const VendorProfile& profile) {
  return {{"SIMD_LANES", std::to_string(profile.simd_lanes)},
          {"HAS_SHUFFLES", profile.has_shuffles() ? "1" : "0"},
          {"INLINE_PTX", profile.has_inline_ptx() ? "1" : "0"},
          {"ALLOWS_64_BITS", profile.allows_64_bits() ? "1" : "0"},
          {"BLOCK_SIZE", std::to_string(profile.block_size)}};
}

}  // namespace geryon
