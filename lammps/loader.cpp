// The file that LAMMPS loads. It uses only LAMMPS's C interface until it knows that the host is the one that mdaccel
// was built for, since C++ classes of another version would corrupt memory without a word.
#include <dlfcn.h>

#include <algorithm>
#include <filesystem>
#include <sstream>
#include <string>

#include "lammpsplugin.h"
#include "library.h"

namespace {

// Empty if the host fits.
std::string mismatch(void* lammps) {
  const auto differs = [](const char* what, int built_for, int found) {
    return built_for == found ? std::string()
                              : std::string("its ") + what + " is " + std::to_string(found) +
                                    ", but mdaccel was built for " + std::to_string(built_for);
  };
  for (const std::string& difference :
       {differs("version", MDACCEL_HOST_VERSION, lammps_version(lammps)),
        differs("size of atom IDs", MDACCEL_HOST_TAGINT_BYTES, lammps_extract_setting(lammps, "tagint")),
        differs("size of step counts", MDACCEL_HOST_BIGINT_BYTES, lammps_extract_setting(lammps, "bigint")),
        differs("MPI support", MDACCEL_HOST_HAS_MPI, lammps_config_has_mpi_support() != 0)}) {
    if (!difference.empty()) return difference;
  }
  return {};
}

// The source tree is the one thing that a running LAMMPS cannot tell.
std::string command_to_rebuild(void* lammps) {
  const char* sizes = lammps_extract_setting(lammps, "tagint") == 8   ? "bigbig"
                      : lammps_extract_setting(lammps, "bigint") == 8 ? "smallbig"
                                                                      : "smallsmall";
  std::error_code unknown;
  const std::filesystem::path folder = std::filesystem::read_symlink("/proc/self/exe", unknown).parent_path();
  const bool is_in_its_build = std::filesystem::exists(folder / "CMakeCache.txt", unknown);
  return "cmake -S MDACCEL_SOURCE -B NEW_FOLDER -DLAMMPS_SOURCE_DIR=THIS_LAMMPS_SOURCE -DLAMMPS_BINARY_DIR=" +
         (is_in_its_build ? folder.string() : "THIS_LAMMPS_BUILD") + " -DLAMMPS_SIZES=" + sizes +
         " -DLAMMPS_MPI=" + (lammps_config_has_mpi_support() != 0 ? "on" : "off") + " && cmake --build NEW_FOLDER";
}

// Gives what went wrong, if anything.
std::string load_module(void* lammps, const std::string& name) {
  Dl_info self{};
  dladdr(reinterpret_cast<void*>(&load_module), &self);
  const auto path = std::filesystem::path(self.dli_fname).replace_filename("libmdaccel-lammps-" + name + ".so");
  void* module = dlopen(path.c_str(), RTLD_NOW | RTLD_NODELETE);
  std::string function = "mdaccel_register_" + name;
  std::replace_if(
      function.begin(), function.end(), [](char letter) { return letter == '-' || letter == '+'; }, '_');
  void* entry = module != nullptr ? dlsym(module, function.c_str()) : nullptr;
  if (entry == nullptr) return dlerror();
  const char* problem = reinterpret_cast<const char* (*)(void*)>(entry)(lammps);
  return problem != nullptr ? problem : "";
}

// They are joined by plus signs.
bool has_packages(const std::string& names) {
  std::istringstream packages(names);
  for (std::string package; std::getline(packages, package, '+');) {
    if (lammps_config_has_package(package.c_str()) == 0) return false;
  }
  return true;
}

std::string load_modules(void* lammps) {
  std::string problem = load_module(lammps, "CORE");
  std::istringstream packages(MDACCEL_PACKAGES);
  for (std::string package; problem.empty() && packages >> package;) {
    if (has_packages(package)) problem = load_module(lammps, package);
  }
  return problem;
}

}  // namespace

extern "C" void lammpsplugin_init(void* lammps, void* /*handle*/, void* /*register_plugin*/) {
  constexpr int error_on_all_ranks = 2;
  if (lammps_config_has_package("GPU") != 0) {
    lammps_error(
        lammps, error_on_all_ranks,
        "mdaccel: this LAMMPS has its own GPU package, whose styles have the same names. Rebuild LAMMPS with "
        "`cmake -DPKG_GPU=off . && cmake --build .` in its build folder, or take mdaccel off LAMMPS_PLUGIN_PATH");
    return;
  }
  std::string problem = mismatch(lammps);
  if (problem.empty()) problem = load_modules(lammps);
  if (problem.empty()) return;
  const std::string message = "mdaccel: the plugin does not fit this LAMMPS: " + problem +
                              ". Rebuild mdaccel with: " + command_to_rebuild(lammps);
  lammps_error(lammps, error_on_all_ranks, message.c_str());
}
