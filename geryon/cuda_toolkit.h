#pragma once

#include <cstdlib>

#include "geryon/shared_library.h"

namespace geryon {

/// Opens lib`name`.so with one of `suffixes`, from the toolkit that the user names, the loader's path, or where
/// toolkits are installed.
inline SharedLibrary open_toolkit_library(const std::string& name, std::initializer_list<const char*> suffixes,
                                          const std::string& title) {
  std::vector<std::string> folders;
  for (const char* variable : {"CUDA_HOME", "CUDA_PATH"}) {
    if (const char* root = std::getenv(variable)) folders.push_back(std::string(root) + "/lib64/");
  }
  folders.insert(folders.end(), {"", GERYON_CUDA_LIBRARY_DIR "/", "/usr/local/cuda/lib64/"});
  const std::string file = "lib" + name + ".so";
  std::vector<std::string> candidates;
  for (const std::string& folder : folders) {
    for (const char* suffix : suffixes) candidates.push_back(folder + file + suffix);
  }
  return {candidates, "install the CUDA toolkit's " + title + ", or point CUDA_HOME at it"};
}

}  // namespace geryon
