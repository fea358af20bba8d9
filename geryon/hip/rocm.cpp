#include "geryon/hip/rocm.h"

#include <cstdlib>

namespace geryon {

SharedLibrary open_rocm_library(const std::vector<std::string>& files, const std::string& title) {
  std::vector<std::string> candidates;
  const auto add_installation = [&](const char* root) {
    if (root == nullptr || *root == '\0') return;
    for (const char* folder : {"lib", "lib64"}) {
      for (const std::string& file : files) {
        const std::filesystem::path path = std::filesystem::path(root) / folder / file;
        std::error_code unknown;
        if (std::filesystem::exists(path, unknown)) candidates.push_back(path);
      }
    }
  };
  for (const char* variable : {"ROCM_PATH", "HIP_PATH"}) add_installation(std::getenv(variable));
  candidates.insert(candidates.end(), files.begin(), files.end());
  for (const char* root : {GERYON_ROCM, "/opt/rocm"}) add_installation(root);
  add_installation(std::getenv("CONDA_PREFIX"));
  return {candidates, "install " + title + ", or point ROCM_PATH at it"};
}

}  // namespace geryon
