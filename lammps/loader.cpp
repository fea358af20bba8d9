// The file that LAMMPS loads. It uses only LAMMPS's C interface until it knows that the host is the one that mdaccel
// was built for, since C++ classes of another version would corrupt memory without a word.
// Every LAMMPS that sees LAMMPS_PLUGIN_PATH loads it, so it links no MPI, and leaves another's CPU runs alone.
#include <dlfcn.h>
#include <mpi.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <sstream>
#include <string>
#include <vector>

#include "lammps/placeholders.h"
#include "library.h"

// Older releases lack this function, and would complain at every start that they cannot open the file.
#pragma weak lammps_error

namespace {

#ifdef OPEN_MPI
constexpr bool is_built_for_open_mpi = true;
#else
constexpr bool is_built_for_open_mpi = false;
#endif

// Returns how the host differs from the one that mdaccel was built for, or nothing if it fits.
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
  // Open MPI's handles are pointers and MPICH's are integers. The modules would also bring a second MPI into the
  // process.
  const bool has_open_mpi = dlsym(RTLD_DEFAULT, "ompi_mpi_comm_world") != nullptr;
  if (MDACCEL_HOST_HAS_MPI && has_open_mpi != is_built_for_open_mpi) {
    return "its MPI library is of another kind than the one that mdaccel was built with";
  }
  return {};
}

// Returns the command that builds mdaccel for this host. The source tree is the one thing that a running LAMMPS cannot
// tell.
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

// Returns the path of this shared library, beside which the modules lie.
std::filesystem::path own_file() {
  Dl_info self{};
  dladdr(reinterpret_cast<void*>(&own_file), &self);
  return self.dli_fname;
}

// A module's entry point adds its styles and returns null, or returns the reason why it cannot.
using Registration = const char* (*)(void*);

// Opens a module and returns its entry point. Returns null after a failure, which dlerror() explains.
Registration open_module(const std::string& name) {
  const auto path = own_file().replace_filename("libmdaccel-lammps-" + name + ".so");
  void* module = dlopen(path.c_str(), RTLD_NOW | RTLD_NODELETE);
  std::string function = "mdaccel_register_" + name;
  std::replace_if(
      function.begin(), function.end(), [](char letter) { return letter == '-' || letter == '+'; }, '_');
  return module != nullptr ? reinterpret_cast<Registration>(dlsym(module, function.c_str())) : nullptr;
}

// Returns whether the host has all of these packages, whose names are joined by plus signs.
bool has_packages(const std::string& names) {
  std::istringstream packages(names);
  for (std::string package; std::getline(packages, package, '+');) {
    if (lammps_config_has_package(package.c_str()) == 0) return false;
  }
  return true;
}

// Loads the modules for the host's packages. Returns what went wrong, if anything, and has then added no style: all
// modules open first, and only the core may decline.
std::string load_modules(void* lammps) {
  if (std::string problem = mismatch(lammps); !problem.empty()) return problem;
  std::vector<Registration> registrations;
  std::istringstream packages("CORE " MDACCEL_PACKAGES);
  for (std::string package; packages >> package;) {
    if (package != "CORE" && !has_packages(package)) continue;
    if (registrations.emplace_back(open_module(package)) == nullptr) return dlerror();
  }
  for (const Registration add_styles : registrations) {
    if (const char* problem = add_styles(lammps)) return problem;
  }
  return {};
}

// Returns whether LAMMPS_PLUGIN_PATH names another build after this one. It may hold a build of mdaccel for each LAMMPS
// on the machine.
bool another_build_follows() {
  const char* path = std::getenv("LAMMPS_PLUGIN_PATH");
  std::istringstream folders(path != nullptr ? path : "");
  std::error_code missing;
  std::vector<std::filesystem::path> builds;
  for (std::string folder; std::getline(folders, folder, ':');) {
    const auto file = std::filesystem::canonical(folder / own_file().filename(), missing);
    if (!missing && std::find(builds.begin(), builds.end(), file) == builds.end()) builds.push_back(file);
  }
  const auto own = std::find(builds.begin(), builds.end(), std::filesystem::canonical(own_file(), missing));
  return builds.end() - own > 1;
}

}  // namespace

void mdaccel::lammps::refuse_the_gpu(void* lammps) {
  constexpr int error_on_all_ranks = 2;
  // The attempt fails as it did at the start, and says why.
  const std::string message = "mdaccel: the plugin does not fit this LAMMPS: " + load_modules(lammps) +
                              ". Rebuild mdaccel with: " + command_to_rebuild(lammps);
  if (&lammps_error != nullptr) lammps_error(lammps, error_on_all_ranks, message.c_str());
  std::printf("ERROR: %s\n", message.c_str());
  std::exit(1);
}

// LAMMPS calls this on loading the plugin. It adds the styles or, if no build fits, placeholders that say why.
extern "C" __attribute__((visibility("default"))) void lammpsplugin_init(void* lammps, void* handle,
                                                                         void* register_plugin) {
  // LAMMPS's own GPU package has styles of the same names, and so has a build of mdaccel that came first.
  if (lammps_config_has_package("GPU") != 0 || lammps_has_style(lammps, "fix", "GPU") != 0) return;
  if (load_modules(lammps).empty() || another_build_follows()) return;
  mdaccel::lammps::add_placeholders(lammps, handle, reinterpret_cast<lammpsplugin_regfunc>(register_plugin));
}
