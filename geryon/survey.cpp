#include "geryon/survey.h"

#include <dlfcn.h>

#include <filesystem>
#include <utility>

#include "geryon/backend.h"
#include "geryon/shared_library.h"

namespace geryon {
namespace {

// A back end that links its vendor's libraries is a module of its own, so that machines without them still start.
[[maybe_unused]] const Driver& load_driver(Api api, const std::string& advice) {
  Dl_info self{};
  dladdr(reinterpret_cast<void*>(&survey), &self);
  const std::string name = name_of(api);
  const auto path = std::filesystem::path(self.dli_fname).replace_filename("libgeryon-" + name + ".so");
  const SharedLibrary module({path.string()}, advice);
  return *module.function<const Driver* (*)()>(("geryon_" + name + "_driver").c_str())();
}

}  // namespace

const char* name_of(Api api) {
  if (api == Api::cuda) return "cuda";
  return api == Api::hip ? "hip" : "opencl";
}

const Driver& driver_for(Api api) {
#ifdef GERYON_WITH_CUDA
  if (api == Api::cuda) return cuda_driver();
#endif
#ifdef GERYON_WITH_OPENCL
  if (api == Api::opencl) return load_driver(api, "install the OpenCL ICD loader (ocl-icd-libopencl1)");
#endif
#ifdef GERYON_WITH_HIP_FOR_AMD
  if (api == Api::hip) return hip_driver();
#endif
#ifdef GERYON_WITH_HIP_FOR_NVIDIA
  if (api == Api::hip) return load_driver(api, "HIP was built for NVIDIA's cards, and needs their driver and NVRTC");
#endif
  throw Error(std::string("this build has no ") + name_of(api) +
              " back end; install its headers and rebuild with -DGPU_API=all");
}

Survey survey(Api api) {
  Survey found;
  found.claim = [](const DeviceInfo& device) { return Claim(driver_for(device.api).open(device, {})); };
  try {
    std::string last_reason;
    for (const DeviceInfo& device : driver_for(api).list_devices()) {
      if (device.unsupported_reason.empty()) {
        found.devices.push_back(device);
      } else if (std::exchange(last_reason, device.unsupported_reason) != device.unsupported_reason) {
        found.problem += (found.problem.empty() ? "for " : "; for ") + device.name + ", " + device.unsupported_reason;
        found.leaves_out_devices = true;
      }
    }
  } catch (const Error& error) {
    found.problem = error.what();
  }
  return found;
}

}  // namespace geryon
