#include "geryon/cuda/nvrtc.h"

#include <nvrtc.h>

#include <algorithm>
#include <memory>
#include <vector>

#include "geryon/cuda/toolkit.h"
#include "geryon/error.h"

namespace geryon::nvrtc {
namespace {

constexpr const char* language_option = "--std=c++17";

// Holds the functions of NVRTC, which is opened at run time.
struct Library {
  SharedLibrary file = open_toolkit_library("nvrtc", {".13", ".12", ".11.2"}, "NVRTC");

  GERYON_BIND(nvrtcVersion);
  GERYON_BIND(nvrtcGetErrorString);
  GERYON_BIND(nvrtcGetNumSupportedArchs);
  GERYON_BIND(nvrtcGetSupportedArchs);
  GERYON_BIND(nvrtcCreateProgram);
  GERYON_BIND(nvrtcDestroyProgram);
  GERYON_BIND(nvrtcCompileProgram);
  GERYON_BIND(nvrtcGetProgramLogSize);
  GERYON_BIND(nvrtcGetProgramLog);
  GERYON_BIND(nvrtcGetCUBINSize);
  GERYON_BIND(nvrtcGetCUBIN);
  GERYON_BIND(nvrtcGetPTXSize);
  GERYON_BIND(nvrtcGetPTX);

  Library() {
    if (!open_builtins() && !compiles()) {
      throw Error(file.path().string() + " does not find its libnvrtc-builtins; point CUDA_HOME at a whole toolkit");
    }
  }

 private:
  // NVRTC asks the system's loader for this library by its bare name, which finds one that is open already.
  bool open_builtins() const {
    int major = 0;
    int minor = 0;
    nvrtcVersion(&major, &minor);
    const std::string name = "libnvrtc-builtins.so." + std::to_string(major) + "." + std::to_string(minor);
    std::error_code unknown;
    const std::filesystem::path behind_links = std::filesystem::canonical(file.path(), unknown);
    try {
      const SharedLibrary builtins({file.path().parent_path() / name, behind_links.parent_path() / name, name}, "");
      return true;
    } catch (const Error&) {
      return false;
    }
  }

  bool compiles() const {
    nvrtcProgram program = nullptr;
    if (nvrtcCreateProgram(&program, "", "empty.cu", 0, nullptr, nullptr) != NVRTC_SUCCESS) return false;
    const nvrtcResult result = nvrtcCompileProgram(program, 0, nullptr);
    nvrtcDestroyProgram(&program);
    return result == NVRTC_SUCCESS;
  }
};

const Library& library() {
  static const Library loaded;
  return loaded;
}

void check(nvrtcResult result) {
  if (result != NVRTC_SUCCESS) throw Error(std::string("NVRTC failed: ") + library().nvrtcGetErrorString(result));
}

template <typename GetSize, typename GetText>
std::string fetch(nvrtcProgram program, GetSize get_size, GetText get_text) {
  std::size_t size = 0;
  check(get_size(program, &size));
  std::string text(size, '\0');
  check(get_text(program, text.data()));
  return text;
}

}  // namespace

int target_for(int capability) {
  int count = 0;
  check(library().nvrtcGetNumSupportedArchs(&count));
  std::vector<int> ascending(count);
  check(library().nvrtcGetSupportedArchs(ascending.data()));
  const auto above = std::upper_bound(ascending.begin(), ascending.end(), capability);
  if (above == ascending.begin()) {
    throw Error(identity() + " cannot compile for compute capability " + std::to_string(capability) +
                "; point CUDA_HOME at an older toolkit, or use OpenCL");
  }
  return *std::prev(above);
}

std::string identity() {
  int major = 0;
  int minor = 0;
  check(library().nvrtcVersion(&major, &minor));
  return "NVRTC " + std::to_string(major) + "." + std::to_string(minor);
}

std::string driver_unsupported_reason(int driver_version) {
  int major = 0;
  int minor = 0;
  check(library().nvrtcVersion(&major, &minor));
  if (driver_version / 1000 >= major) return {};
  return "the driver is for CUDA " + std::to_string(driver_version / 1000) + ", which is older than " + identity() +
         "; update the driver, or point CUDA_HOME at an older toolkit";
}

std::string unsupported_reason(int driver_version, int capability) {
  try {
    target_for(capability);
    return driver_unsupported_reason(driver_version);
  } catch (const Error& error) {
    return error.what();
  }
}

std::string compile(const std::string& source, int capability) {
  const Library& api = library();
  const int target = target_for(capability);
  const bool native = target == capability;
  const std::string architecture = (native ? "-arch=sm_" : "-arch=compute_") + std::to_string(target);
  const std::vector<const char*> options{architecture.c_str(), language_option};

  nvrtcProgram program = nullptr;
  check(api.nvrtcCreateProgram(&program, source.c_str(), "kernel.cu", 0, nullptr, nullptr));
  const std::unique_ptr<nvrtcProgram, decltype(api.nvrtcDestroyProgram)> owner(&program, api.nvrtcDestroyProgram);
  if (api.nvrtcCompileProgram(program, static_cast<int>(options.size()), options.data()) != NVRTC_SUCCESS) {
    const std::string log = fetch(program, api.nvrtcGetProgramLogSize, api.nvrtcGetProgramLog);
    throw Error(log.substr(0, log.find('\0')));
  }
  return native ? fetch(program, api.nvrtcGetCUBINSize, api.nvrtcGetCUBIN)
                : fetch(program, api.nvrtcGetPTXSize, api.nvrtcGetPTX);
}

}  // namespace geryon::nvrtc
