#pragma once

#include "mdaccel/device.h"

namespace mdaccel {

/// Compiles and runs a small crystal on one device, and throws if its energy or forces are wrong.
void run_self_test(const DeviceInfo& device, Precision precision);

}  // namespace mdaccel
