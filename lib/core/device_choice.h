#pragma once

#include <functional>
#include <string>
#include <vector>

#include "geryon/survey.h"
#include "mdaccel/device.h"

namespace mdaccel {

/// How the processes of one machine spread over its devices.
struct DeviceSharing {
  int devices = 0;  ///< 0: all that are as good as the best, or as the one with the requested id
  int process = 0;
  /// How many are known to choose together. Devices beyond that number need not exist.
  int processes = 1;
  /// The name of a vendor's profile. If that vendor has GPUs here, only those are taken.
  std::string vendor{};
};

struct ChosenDevice {
  geryon::DeviceInfo info;
  Precision precision;
  /// What was passed over, and why.
  std::vector<std::string> notes{};
  geryon::Claim claim{};
};

using Surveyor = std::function<geryon::Survey(geryon::Api)>;

/// Throws, with what to try, if the request cannot be met.
ChosenDevice choose_device(const DeviceRequest& request, const DeviceSharing& sharing = {},
                           const Surveyor& survey = geryon::survey);

DeviceInfo describe(const geryon::DeviceInfo& device);

}  // namespace mdaccel
