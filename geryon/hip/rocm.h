// Finds ROCm's libraries, and binds HIP's functions on either of its platforms.
#pragma once

#include <string>
#include <vector>

#include "geryon/shared_library.h"

namespace geryon {

/// Opens the first of `files` that loads: from the ROCm that the user names, the loader's path, or where ROCm is
/// installed. `title` names the library in the error if none does.
SharedLibrary open_rocm_library(const std::vector<std::string>& files, const std::string& title);

}  // namespace geryon

// For NVIDIA's cards, HIP's functions are inline in its headers, and there is no library to open.
#ifdef __HIP_PLATFORM_NVIDIA__
// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares the name
#define GERYON_BIND_HIP(name) decltype(&::name) name = &::name
#else
#define GERYON_BIND_HIP(name) GERYON_BIND(name)
#endif
