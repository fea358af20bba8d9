// The device code in kernels/ and potentials/, embedded at build time.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace mdaccel {

/// Returns the text of each kernel file, by its path from the repository's root.
const std::map<std::string, std::string_view>& kernel_files();

}  // namespace mdaccel
