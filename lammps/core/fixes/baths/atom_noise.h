#pragma once

#include "lammps/core/host/noise_counter.h"
#include "lib/ops/baths/noise.h"

namespace mdaccel::lammps {

/// Gives a fix that draws random numbers for each atom its source for each step.
class AtomNoise {
 public:
  /// Names what keeps the device from drawing such numbers, or returns an empty string.
  static std::string unsupported_reason(LAMMPS* lmp) {
    const bool has_ids = lmp->atom->tag_enable != 0 && sizeof(LAMMPS_NS::tagint) == sizeof(int);
    return has_ids ? "" : "noise without 32-bit atom IDs";
  }

  /// Starts the count in the fix's first set-up, and does nothing in later ones. All ranks must call it together.
  void set_up(LAMMPS* lmp) {
    if (lmp->atom->tag_enable != 0 && !std::exchange(has_started_, true)) counter_.start(lmp);
  }

  /// Returns the source of the present step, which is a fresh one on each call but those of a rehearsal.
  ops::NoiseSource next(LAMMPS* lmp, const Context& context, int seed) {
    if (!context.is_rehearsing()) counter_.go_to(lmp->update->ntimestep);
    return {seed, counter_.at(lmp->update->ntimestep)};
  }

 private:
  NoiseCounter counter_;
  bool has_started_ = false;
};

}  // namespace mdaccel::lammps
