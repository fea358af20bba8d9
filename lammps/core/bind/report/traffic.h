#pragma once

#include <string>
#include <vector>

#include "lib/core/context.h"

namespace mdaccel::lammps {

/// Counts the bytes that leave and reach the devices of several ranks during a run's steps.
class Traffic {
 public:
  void start(Context& context);
  /// Returns the report's lines on the time since `start`. A lone rank has none. All ranks must call it together.
  std::vector<std::string> lines(Context& context, std::int64_t steps) const;

 private:
  struct Bytes {
    double with_host;
    double of_atoms;
    double of_mesh;
  };

  static Bytes so_far(Context& context);

  Bytes before_{};
};

}  // namespace mdaccel::lammps
