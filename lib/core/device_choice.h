#pragma once

#include <functional>
#include <string>
#include <vector>

#include "geryon/survey.h"
#include "mdaccel/device.h"

namespace mdaccel {

/// Says how the processes of one machine spread over its devices.
struct DeviceSharing {
  int devices = 0;  ///< 0: all that are as good as the best, or as the one with the requested id
  int process = 0;  ///< this one's index among them
  /// This many processes are known to choose together. Devices beyond that number need not exist.
  int processes = 1;
  /// This names a vendor's profile. If that vendor has GPUs here, only those are taken.
  std::string vendor{};
};

/// Holds the device and the precision that a process is to use.
struct ChosenDevice {
  geryon::DeviceInfo info;
  Precision precision;
  /// These tell the user what was passed over, and why.
  std::vector<std::string> notes{};
  geryon::Claim claim{};
};

/// Lists the devices of an API, as geryon::survey does.
using Surveyor = std::function<geryon::Survey(geryon::Api)>;

/// Chooses this process's device and precision. Throws, with what to try, if the request cannot be met.
ChosenDevice choose_device(const DeviceRequest& request, const DeviceSharing& sharing = {},
                           const Surveyor& survey = geryon::survey);

/// Converts a device's description to the form of the public API.
DeviceInfo describe(const geryon::DeviceInfo& device);

}  // namespace mdaccel
