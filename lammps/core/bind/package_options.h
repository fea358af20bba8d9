// This file parses the arguments of `package gpu`.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lib/core/context.h"

namespace mdaccel::lammps {

/// Says where PPPM's mesh is solved on several ranks: on the last rank's device, on that device with no atoms beside
/// it, or by LAMMPS's parallel FFT.
enum class FftPlace { automatic, device, apart, host };

/// Holds the settings of one `package gpu` command. An empty optional leaves the choice open.
struct PackageOptions {
  DeviceRequest request;
  int device_count = 0;
  /// This names the vendor whose GPUs `device_type` asks for, if any.
  std::string vendor;
  Tuning tuning;
  bool builds_lists = true;
  std::optional<bool> newton;
  bool pair_only = false;
  bool may_pool = true;
  std::optional<bool> gpu_aware;
  std::optional<bool> nccl;
  FftPlace fft = FftPlace::automatic;
  /// There is one line for each setting that has no effect or is adjusted, and for each device that is passed over.
  std::vector<std::string> notes;
};

/// Parses the command's words, which start with Ngpu. Throws for a bad one, and names its keyword.
PackageOptions parse_package_options(const std::vector<std::string>& words);

}  // namespace mdaccel::lammps
