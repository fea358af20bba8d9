#pragma once

namespace mdaccel {

/// What a force term does to the array of forces that it is given.
enum class ForceUpdate { overwrite, add };

}  // namespace mdaccel
