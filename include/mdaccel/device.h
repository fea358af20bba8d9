// Devices, and the choice among them. Functions of this library report failure by throwing std::runtime_error.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace mdaccel {

enum class Api { cuda, opencl };

enum class Precision {
  single,  ///< floats throughout, with fixed-point positions
  mixed,   ///< float pair arithmetic; sums and integration in double
  full,    ///< doubles throughout; its name in text is "double"
};

const char* name_of(Api api);
const char* name_of(Precision precision);
/// The inverses of name_of. They throw for any other text.
Api parse_api(const std::string& name);
Precision parse_precision(const std::string& name);

struct DeviceInfo {
  Api api = Api::opencl;
  int platform = 0;  ///< always 0 under CUDA
  int id = 0;        ///< within the platform
  std::string name;
  std::string driver;
  bool is_gpu = false;
  bool has_double = false;
  int compute_units = 0;
  std::size_t memory_bytes = 0;
};

struct DeviceList {
  std::vector<DeviceInfo> devices;
  std::vector<std::string> problems;  ///< for each API that has no devices or leaves some out, why
};

DeviceList list_devices();

/// What is left open is decided by MDACCEL_API and MDACCEL_PRECISION, then by the build's defaults. The best GPU wins,
/// CUDA before OpenCL, and a CPU device is the last resort.
struct DeviceRequest {
  std::optional<Api> api;
  std::optional<Precision> precision;
  std::optional<int> platform;  ///< OpenCL only
  std::optional<int> id;
};

}  // namespace mdaccel
