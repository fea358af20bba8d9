#pragma once

#include <functional>

#include "kernels/domain/records.h"

namespace mdaccel {

/// Wraps a force loop that can take the interior atoms while a halo is on its way, and the rest afterwards.
struct OverlappedLaunch {
  enum class Split { forbidden, allowed };

  /// Launches the loop for INTERIOR_ATOMS, BORDER_ATOMS or ALL_ATOMS.
  std::function<void(int part)> launch;
  Split split;

  bool can_split() const { return split == Split::allowed; }
  /// Launches the part that needs no remote ghost, if the loop can be split.
  void begin() const {
    if (can_split()) launch(INTERIOR_ATOMS);
  }
  /// Launches whatever begin has left.
  void finish() const { launch(can_split() ? BORDER_ATOMS : ALL_ATOMS); }
};

}  // namespace mdaccel
