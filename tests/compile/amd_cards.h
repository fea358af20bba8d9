// The AMD cards that the tests compile for.
#pragma once

#include <array>

#include "geryon/vendor_profile.h"

namespace mdaccel::test {

struct AmdCard {
  const char* architecture;
  int lanes;

  /// Returns the profile that the card gets under HIP.
  geryon::VendorProfile profile() const {
    geryon::DeviceInfo device;
    device.api = geryon::Api::hip;
    device.vendor = "Advanced Micro Devices";
    device.is_gpu = true;
    device.simd_lanes = lanes;
    return geryon::profile_for(device);
  }
};

/// These are the MI200, the MI300 and the Radeon RX 7900.
constexpr std::array<AmdCard, 3> amd_cards{{{"gfx90a", 64}, {"gfx942", 64}, {"gfx1100", 32}}};

}  // namespace mdaccel::test
