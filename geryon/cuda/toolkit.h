// Finds the CUDA toolkit's libraries, however they were installed.
#pragma once

#include <initializer_list>
#include <string>

#include "geryon/shared_library.h"

namespace geryon {

/// Opens lib`name`.so, as it is or with one of `versions`, from the toolkit that the user names, the loader's path, or
/// where toolkits are installed. `title` names the library in the error if none loads.
SharedLibrary open_toolkit_library(const std::string& name, std::initializer_list<const char*> versions,
                                   const std::string& title);

}  // namespace geryon
