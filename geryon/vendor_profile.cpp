#include "geryon/vendor_profile.h"

#include <array>

namespace geryon {
namespace {

// Only NVIDIA's shuffles are reachable from OpenCL C 1.2, through inline PTX.
constexpr VendorProfile generic{"generic", "", 1, false, false, 64, 1};
constexpr std::array<VendorProfile, 7> profiles{{
    {"nvidia", "NVIDIA", 32, true, true, 128, 768},
    {"amd", "Advanced Micro Devices", 64, false, false, 256, 768},
    {"amd", "AMD", 64, false, false, 256, 768},  // as Mesa spells it
    {"intel", "Intel", 1, false, false, 128, 64},
    {"apple", "Apple", 32, false, false, 128, 768},
    generic,
    {"nofp64", "", 1, false, false, 64, 1, false},
}};

}  // namespace

VendorProfile profile_for(const DeviceInfo& device) {
  for (const VendorProfile& profile : profiles) {
    if (device.is_gpu && device.vendor.find(profile.vendor_word) != std::string::npos) return profile;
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
          {"HAS_SHUFFLES", profile.has_shuffles ? "1" : "0"},
          {"INLINE_PTX", profile.inline_ptx ? "1" : "0"},
          {"ALLOWS_64_BITS", profile.allows_64_bits ? "1" : "0"},
          {"BLOCK_SIZE", std::to_string(profile.block_size)}};
}

}  // namespace geryon
