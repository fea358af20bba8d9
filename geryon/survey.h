// Finds the devices of this machine.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace geryon {

enum class Api { cuda, opencl, hip };

/// Returns "cuda", "opencl" or "hip".
const char* name_of(Api api);

/// Describes one device as its API reports it.
struct DeviceInfo {
  Api api = Api::opencl;
  int platform = 0;  ///< always 0 under CUDA and HIP
  int index = 0;     ///< within the platform
  std::string name;
  std::string vendor;
  std::string driver;
  bool is_gpu = false;
  bool has_double = false;
  int compute_units = 0;
  int max_block_size = 0;
  std::size_t memory_bytes = 0;
  std::string unsupported_reason{};  ///< why no kernel can be compiled for it, if so
  std::string uuid{};                ///< bytes that are the same in every process, or none if the driver has none
  int simd_lanes = 0;                ///< of a warp or wavefront; only HIP reports it
};

/// Keeps a device open, so that no other process takes it if it serves only one at a time.
using Claim = std::shared_ptr<void>;

/// Holds the usable devices of one API.
struct Survey {
  std::vector<DeviceInfo> devices;
  std::string problem;  ///< why there are none, or why some are left out
  bool leaves_out_devices = false;
  /// Opens a device and keeps it open. Throws if the device does not open.
  std::function<Claim(const DeviceInfo&)> claim = [](const DeviceInfo&) { return Claim(); };
};

/// Lists an API's devices. A missing library or driver does not throw: the result says so.
Survey survey(Api api);

}  // namespace geryon
