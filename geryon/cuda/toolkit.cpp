#include "geryon/cuda/toolkit.h"

#include <sys/utsname.h>

#include <cstdlib>
#include <sstream>
#include <vector>

namespace geryon {
namespace {

using Folders = std::vector<std::filesystem::path>;

// Returns the folders that an environment variable lists, with colons between them.
Folders folders_in(const char* variable) {
  const char* value = std::getenv(variable);
  std::istringstream list(value != nullptr ? value : "");
  Folders folders;
  for (std::string folder; std::getline(list, folder, ':');) {
    if (!folder.empty()) folders.emplace_back(folder);
  }
  return folders;
}

// Returns where a toolkit may keep lib`name`. cmake/cuda_headers.cmake knows the same layouts, for the headers.
Folders library_folders(const std::filesystem::path& toolkit, const std::string& name) {
  std::error_code missing;
  const std::filesystem::path root = std::filesystem::canonical(toolkit, missing);
  if (missing) return {};
  Folders parts{root};
  // The HPC SDK keeps cuda/12.4 beside math_libs/12.4, and links the newest of each into the folder above.
  parts.insert(parts.end(), {root / "../../math_libs" / root.filename(), root / "../math_libs", root / "cuda",
                             root / "math_libs", root / "../../math_libs"});
  // The wheels of CUDA 13 share one folder, and those of CUDA 12 have one each.
  parts.insert(parts.end(), {root / "cu13", root / name, root / ("cuda_" + name), root / ".." / name,
                             root / ".." / ("cuda_" + name)});
  utsname system{};
  uname(&system);
  const std::string machine = system.machine;
  Folders folders;
  for (const std::filesystem::path& part : parts) {
    folders.insert(folders.end(), {part / "lib64", part / "lib", part / "targets" / (machine + "-linux") / "lib",
                                   part / "targets/sbsa-linux/lib", part / "lib" / (machine + "-linux-gnu")});
  }
  return folders;
}

Folders usual_toolkits() {
  Folders toolkits{GERYON_CUDA_TOOLKIT, "/usr/local/cuda", "/opt/cuda"};
  for (const char* variable : {"CONDA_PREFIX", "NVHPC_ROOT"}) {
    for (const std::filesystem::path& toolkit : folders_in(variable)) toolkits.push_back(toolkit);
  }
  for (const std::filesystem::path& folder : folders_in("PATH")) {
    std::error_code missing;
    const std::filesystem::path nvcc = std::filesystem::canonical(folder / "nvcc", missing);
    if (!missing) toolkits.push_back(nvcc.parent_path().parent_path());
  }
  return toolkits;
}

}  // namespace

SharedLibrary open_toolkit_library(const std::string& name, std::initializer_list<const char*> versions,
                                   const std::string& title) {
  std::vector<std::string> files{"lib" + name + ".so"};
  for (const char* version : versions) files.push_back(files.front() + version);
  std::vector<std::string> candidates;
  const auto add_folder = [&](const std::filesystem::path& folder) {
    std::error_code unknown;
    for (const std::string& file : files) {
      if (std::filesystem::exists(folder / file, unknown)) candidates.push_back(folder / file);
    }
  };
  const auto add_toolkits = [&](const Folders& toolkits) {
    for (const std::filesystem::path& toolkit : toolkits) {
      for (const std::filesystem::path& folder : library_folders(toolkit, name)) add_folder(folder);
    }
  };

  for (const char* variable : {"CUDA_HOME", "CUDA_PATH", "CUDA_ROOT", "CUDAToolkit_ROOT"}) {
    add_toolkits(folders_in(variable));
  }
  // Asked name by name, the loader would put the system's newer version before the one on the user's path. It would
  // also take a toolkit's stub, which has the plain name and serves only for linking.
  bool has_stubs = false;
  for (const std::filesystem::path& folder : folders_in("LD_LIBRARY_PATH")) {
    const bool is_stubs = (folder / "").parent_path().filename() == "stubs";
    has_stubs = has_stubs || is_stubs;
    if (!is_stubs) add_folder(folder);
  }
  candidates.insert(candidates.end(), files.begin() + (has_stubs ? 1 : 0), files.end());
  add_toolkits(usual_toolkits());
  return {candidates, "install the CUDA toolkit's " + title + ", or point CUDA_HOME at it"};
}

}  // namespace geryon
