#include "geryon/survey.h"

#include <dlfcn.h>

#include <filesystem>
#include <utility>

#include "geryon/backend.h"
#include "geryon/shared_library.h"

namespace geryon {
namespace {

// The OpenCL back end links the ICD loader, so it is a module of its own: machines without the loader still start.
[[maybe_unused]] const Driver& load_opencl_driver() {
  Dl_info self{};
  dladdr(reinterpret_cast<void*>(&survey), &self);
  const auto path = std::filesystem::path(self.dli_fname).replace_filename("libgeryon-opencl.so");
  const SharedLibrary module({path.string()}, "install the OpenCL ICD loader (ocl-icd-libopencl1)");
  return *module.function<const Driver* (*)()>("geryon_opencl_driver")();
}

}  // namespace

const char* name_of(Api api) { return api == Api::cuda ? "cuda" : "opencl"; }

const Driver& driver_for(Api api) {
#ifdef GERYON_WITH_CUDA
  if (api == Api::cuda) return cuda_driver();
#endif
#ifdef GERYON_WITH_OPENCL
  if (api == Api::opencl) return load_opencl_driver();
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
