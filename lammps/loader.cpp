// The file that LAMMPS loads. It uses only LAMMPS's C interface until it knows that the host is the one that mdaccel
// was built for, since C++ classes of another version would corrupt memory without a word.
// Every LAMMPS that sees LAMMPS_PLUGIN_PATH loads it, so it links no MPI, and leaves another's CPU runs alone.
#include <dlfcn.h>
#include <link.h>
#include <mpi.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <optional>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include "lammps/placeholders.h"
#include "library.h"
#include "version.h"

// Older releases lack this function, and would complain at every start that they cannot open the file.
#pragma weak lammps_error

namespace {

#ifdef OPEN_MPI
constexpr bool is_built_for_open_mpi = true;
#else
constexpr bool is_built_for_open_mpi = false;
#endif

#if defined(MDACCEL_HOST_UPDATE)
constexpr std::string_view update_built_for = MDACCEL_HOST_UPDATE;
#elif defined(LAMMPS_UPDATE)
constexpr std::string_view update_built_for = LAMMPS_UPDATE;
#else
constexpr std::string_view update_built_for;
#endif

#ifdef FFT_SINGLE
constexpr bool is_built_for_single_fft = true;
#else
constexpr bool is_built_for_single_fft = false;
#endif

// Returns the loaded segment that holds a text.
std::string_view segment_around(const char* text) {
  std::string_view found = text;
  const auto search = [](dl_phdr_info* object, std::size_t /*size*/, void* wanted) {
    auto& view = *static_cast<std::string_view*>(wanted);
    for (const ElfW(Phdr)* segment = object->dlpi_phdr; segment != object->dlpi_phdr + object->dlpi_phnum; ++segment) {
      const std::size_t offset = reinterpret_cast<std::uintptr_t>(view.data()) - object->dlpi_addr - segment->p_vaddr;
      if (segment->p_type != PT_LOAD || offset >= segment->p_filesz) continue;
      view = {view.data() - offset, segment->p_filesz};
      return 1;
    }
    return 0;
  };
  dl_iterate_phdr(search, &found);
  return found;
}

// Returns what follows the host's date, such as "Update 3". No function gives that, so it is read from the heading of
// the help text, which lies among the same constants as the date.
std::optional<std::string_view> update_of(void* lammps) {
  const auto* date = static_cast<const char*>(lammps_extract_global(lammps, "lammps_version"));
  if (date == nullptr) return std::nullopt;
  const std::string heading = std::string("Massively Parallel Simulator - ") + date;
  std::string_view text = segment_around(date);
  const std::size_t start = text.find(heading);
  if (start == std::string_view::npos) return std::nullopt;
  text.remove_prefix(start + heading.size());
  text.remove_prefix(std::min(text.find_first_not_of(" -"), text.size()));
  return text.substr(0, text.find('\n'));
}

// Returns the words with which the host's MPI library names itself.
std::string name_of_mpi() {
  const auto describe = reinterpret_cast<int (*)(char*, int*)>(dlsym(RTLD_DEFAULT, "MPI_Get_library_version"));
  // The libraries differ in the room that they ask for, up to 8 KB.
  std::string text(1 << 16, 0);
  int length = 0;
  if (describe != nullptr) describe(text.data(), &length);
  return text.substr(0, text.find_first_of(std::string_view(",\n\0", 3)));
}

bool has_single_fft() {
  const auto answer = reinterpret_cast<bool (*)()>(dlsym(RTLD_DEFAULT, "_ZN9LAMMPS_NS4Info22has_fft_single_supportEv"));
  return answer != nullptr && answer();
}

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
  const auto quoted = [](std::string_view update) { return update.empty() ? "none" : "'" + std::string(update) + "'"; };
  if (const std::optional<std::string_view> update = update_of(lammps); update && *update != update_built_for)
    return "its update is " + quoted(*update) + ", but mdaccel was built for " + quoted(update_built_for);
  // Open MPI's handles are pointers and MPICH's are integers, and the modules would bring a second MPI into the
  // process. The build knows the library's name only if it could run a program.
  const bool has_open_mpi = dlsym(RTLD_DEFAULT, "ompi_mpi_comm_world") != nullptr;
  if (MDACCEL_HOST_HAS_MPI &&
      (has_open_mpi != is_built_for_open_mpi || name_of_mpi().rfind(MDACCEL_HOST_MPI_NAME, 0) != 0))
    return "its MPI library, " + name_of_mpi() + ", is of another kind than the one that mdaccel was built with";
  if (lammps_config_has_package("KSPACE") != 0) return differs("FFT_SINGLE", is_built_for_single_fft, has_single_fft());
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
         " -DLAMMPS_MPI=" + (lammps_config_has_mpi_support() != 0 ? "on" : "off") +
         " -DLAMMPS_FFT_SINGLE=" + (has_single_fft() ? "on" : "off") + " && cmake --build NEW_FOLDER";
}

// Returns the path of this shared library, beside which the modules lie.
std::filesystem::path own_file() {
  Dl_info self{};
  dladdr(reinterpret_cast<void*>(&own_file), &self);
  return self.dli_fname;
}

// Opens a module and returns a function of it that takes the instance of LAMMPS. Returns null after a failure, which
// dlerror() explains.
template <typename Result>
auto open_module(const std::string& name, std::string function) {
  const auto path = own_file().replace_filename("libmdaccel-lammps-" + name + ".so");
  void* module = dlopen(path.c_str(), RTLD_NOW | RTLD_NODELETE);
  std::replace_if(
      function.begin(), function.end(), [](char letter) { return letter == '-' || letter == '+'; }, '_');
  return module != nullptr ? reinterpret_cast<Result (*)(void*)>(dlsym(module, function.c_str())) : nullptr;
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
// modules open first.
std::string load_modules(void* lammps) {
  if (std::string problem = mismatch(lammps); !problem.empty()) return problem;
  const auto class_that_differs = open_module<const char*>("LAYOUT", "mdaccel_class_that_differs");
  if (class_that_differs == nullptr) return dlerror();
  if (const char* name = class_that_differs(lammps))
    return std::string("its class ") + name + " differs from the headers that mdaccel was built with";
  std::vector<void (*)(void*)> registrations;
  std::istringstream packages("CORE " MDACCEL_PACKAGES);
  for (std::string package; packages >> package;) {
    if (package != "CORE" && !has_packages(package)) continue;
    if (registrations.emplace_back(open_module<void>(package, "mdaccel_register_" + package)) == nullptr)
      return dlerror();
  }
  for (const auto add_styles : registrations) add_styles(lammps);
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
