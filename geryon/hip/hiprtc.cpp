#include "geryon/hip/hiprtc.h"

#include <hip/hip_version.h>
#include <hip/hiprtc.h>

#include <memory>
#include <vector>

#include "geryon/error.h"
#include "geryon/hip/rocm.h"

namespace geryon::hiprtc {
namespace {

// Holds the functions of hipRTC. They are the same in every release, but the runtime's own release comes first.
struct Library {
#ifndef __HIP_PLATFORM_NVIDIA__
  SharedLibrary file =
      open_rocm_library({"libhiprtc.so." + std::to_string(HIP_VERSION_MAJOR), "libhiprtc.so"}, "ROCm's hipRTC");
#endif

  GERYON_BIND_HIP(hiprtcVersion);
  GERYON_BIND_HIP(hiprtcGetErrorString);
  GERYON_BIND_HIP(hiprtcCreateProgram);
  GERYON_BIND_HIP(hiprtcDestroyProgram);
  GERYON_BIND_HIP(hiprtcCompileProgram);
  GERYON_BIND_HIP(hiprtcGetProgramLogSize);
  GERYON_BIND_HIP(hiprtcGetProgramLog);
  GERYON_BIND_HIP(hiprtcGetCodeSize);
  GERYON_BIND_HIP(hiprtcGetCode);
};

const Library& library() {
  static const Library loaded;
  return loaded;
}

void check(hiprtcResult result) {
  if (result != HIPRTC_SUCCESS) throw Error(std::string("hipRTC failed: ") + library().hiprtcGetErrorString(result));
}

}  // namespace

std::string identity() {
#ifdef __HIP_PLATFORM_NVIDIA__
  int major = 0;
  int minor = 0;
  check(library().hiprtcVersion(&major, &minor));
  return "hipRTC on NVRTC " + std::to_string(major) + "." + std::to_string(minor);
#else
  // AMD's hiprtcVersion does not follow its releases, but the name of the file does.
  std::error_code unknown;
  const std::filesystem::path behind_links = std::filesystem::canonical(library().file.path(), unknown);
  return (unknown ? library().file.path() : behind_links).filename();
#endif
}

std::string compile(const std::string& source, const std::string& architecture) {
  const Library& api = library();
  const std::string target = "--gpu-architecture=" + architecture;
  std::vector<const char*> options{target.c_str(), "-std=c++17"};
#ifndef __HIP_PLATFORM_NVIDIA__
  // OpenCL C and NVRTC let braces narrow a number, and all three compile the same source.
  options.push_back("-Wno-c++11-narrowing");
#endif

  hiprtcProgram program = nullptr;
  check(api.hiprtcCreateProgram(&program, source.c_str(), "kernel.cu", 0, nullptr, nullptr));
  const std::unique_ptr<hiprtcProgram, decltype(api.hiprtcDestroyProgram)> owner(&program, api.hiprtcDestroyProgram);
  const hiprtcResult result = api.hiprtcCompileProgram(program, static_cast<int>(options.size()), options.data());
  const bool compiles = result == HIPRTC_SUCCESS;

  std::size_t size = 0;
  check((compiles ? api.hiprtcGetCodeSize : api.hiprtcGetProgramLogSize)(program, &size));
  std::string text(size, '\0');
  if (size > 0) check((compiles ? api.hiprtcGetCode : api.hiprtcGetProgramLog)(program, text.data()));
  if (compiles) return text;
  throw Error(api.hiprtcGetErrorString(result) + (" for " + architecture + ": ") + text.substr(0, text.find('\0')));
}

}  // namespace geryon::hiprtc
