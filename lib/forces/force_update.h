#pragma once

namespace mdaccel {

/// Says what a force term does to the array of forces that it is given.
enum class ForceUpdate { overwrite, add };

}  // namespace mdaccel
