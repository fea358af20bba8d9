#pragma once

#include <functional>

#include "geryon/survey.h"
#include "mdaccel/device.h"

namespace mdaccel {

/// How the processes of one machine spread over its devices.
struct DeviceSharing {
  int devices = 0;  ///< 0: the requested id alone, or else all that are as good as the best
  int process = 0;
};

struct ChosenDevice {
  geryon::DeviceInfo info;
  Precision precision;
};

using Surveyor = std::function<geryon::Survey(geryon::Api)>;

/// Throws, with what to try, if the request cannot be met.
ChosenDevice choose_device(const DeviceRequest& request, DeviceSharing sharing = {},
                           const Surveyor& survey = geryon::survey);

DeviceInfo describe(const geryon::DeviceInfo& device);

}  // namespace mdaccel
