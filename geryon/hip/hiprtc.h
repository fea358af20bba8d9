// HIP's run-time compiler. It needs neither a driver nor a GPU.
#pragma once

#include <string>

namespace geryon::hiprtc {

/// Returns the compiler's name and version. Throws if hipRTC is not installed.
std::string identity();

/// Compiles for an architecture such as gfx90a or gfx942:sramecc+:xnack-, or throws with the compiler's log. On
/// NVIDIA's platform the architecture is one such as compute_90, and the result is PTX.
std::string compile(const std::string& source, const std::string& architecture);

}  // namespace geryon::hiprtc
