// Finding the devices of this machine.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace geryon {

enum class Api { cuda, opencl };

const char* name_of(Api api);

struct DeviceInfo {
  Api api = Api::opencl;
  int platform = 0;  ///< always 0 under CUDA
  int index = 0;     ///< within the platform
  std::string name;
  std::string vendor;
  std::string driver;
  bool is_gpu = false;
  bool has_double = false;
  int compute_units = 0;
  int max_block_size = 0;
  std::size_t memory_bytes = 0;
};

struct Survey {
  std::vector<DeviceInfo> devices;
  std::string problem;  ///< why there are none
};

/// Never throws for a missing library or driver: the result says so.
Survey survey(Api api);

}  // namespace geryon
