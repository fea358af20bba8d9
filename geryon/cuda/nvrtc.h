// CUDA's run-time compiler. It needs neither a driver nor a GPU.
#pragma once

#include <string>

namespace geryon::nvrtc {

/// Returns the compiler's name and version. Throws if NVRTC is not installed.
std::string identity();

/// Returns an empty text if a driver for this version of CUDA, such as 12040, loads what the compiler gives. Otherwise
/// it says what to do.
std::string driver_unsupported_reason(int driver_version);

/// Returns why the compiler cannot serve this driver and a card of this compute capability, or an empty text if it can.
std::string unsupported_reason(int driver_version, int capability);

/// Compiles for a compute capability such as 90. Gives a cubin, which loads under a driver older than the toolkit, or
/// PTX for a card newer than the toolkit.
std::string compile(const std::string& source, int capability);

/// Returns the newest compute capability, up to the given one, that NVRTC can compile for, or throws.
int target_for(int capability);

}  // namespace geryon::nvrtc
