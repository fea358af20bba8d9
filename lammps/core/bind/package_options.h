// The arguments of `package gpu`.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lib/core/context.h"

namespace mdaccel::lammps {

struct PackageOptions {
  DeviceRequest request;
  int device_count = 0;
  /// Whose GPUs `device_type` asks for, if anyone's.
  std::string vendor;
  Tuning tuning;
  bool builds_lists = true;
  std::optional<bool> newton;
  bool pair_only = false;
  std::optional<bool> gpu_aware;
  /// Whether PPPM on several ranks goes through LAMMPS's parallel FFT.
  std::optional<bool> distributes_fft;
  /// One line for each setting that has no effect or is adjusted, and for each device that is passed over.
  std::vector<std::string> notes;
};

/// `words` starts with Ngpu. Throws, naming the keyword, for a bad one.
PackageOptions parse_package_options(const std::vector<std::string>& words);

}  // namespace mdaccel::lammps
