// Devices, and the choice among them. Functions of this library report failure by throwing std::runtime_error.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace mdaccel {

/// Names the interface through which a device is driven.
enum class Api { cuda, opencl, hip };

/// Selects the number types that the kernels compute in.
enum class Precision {
  single,  ///< floats throughout, with fixed-point positions
  mixed,   ///< float pair arithmetic; sums and integration in double
  full,    ///< doubles throughout; its name in text is "double"
};

/// Returns "cuda", "opencl" or "hip".
const char* name_of(Api api);
/// Returns "single", "mixed" or "double".
const char* name_of(Precision precision);
/// Returns the API that name_of calls `name`. Throws for any other text.
Api parse_api(const std::string& name);
/// Returns the precision that name_of calls `name`. Throws for any other text.
Precision parse_precision(const std::string& name);

/// Describes one device as one API reports it.
struct DeviceInfo {
  Api api = Api::opencl;
  int platform = 0;  ///< always 0 under CUDA and HIP
  int id = 0;        ///< within the platform
  std::string name;
  std::string driver;
  bool is_gpu = false;
  bool has_double = false;
  int compute_units = 0;
  std::size_t memory_bytes = 0;
};

/// Holds the usable devices, and the reasons why others are missing.
struct DeviceList {
  std::vector<DeviceInfo> devices;
  std::vector<std::string> problems;  ///< for each API that has no devices or leaves some out, why
};

/// Lists the devices of every API. A GPU that several APIs reach is listed for each.
DeviceList list_devices();

/// Asks for a device and a precision. What is left open is decided by MDACCEL_API and MDACCEL_PRECISION, then by the
/// build's defaults. The best GPU wins, CUDA before HIP before OpenCL, and a CPU device is the last resort.
struct DeviceRequest {
  std::optional<Api> api;
  std::optional<Precision> precision;
  std::optional<int> platform;  ///< OpenCL only
  std::optional<int> id;
};

}  // namespace mdaccel
