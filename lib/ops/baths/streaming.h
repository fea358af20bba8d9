// These functions count a streaming velocity as bias; see kernels/ops/baths/streaming.cl. All quantities are in the
// host's units.
#pragma once

#include "kernels/ops/baths/profile_bins.h"
#include "lib/ops/task.h"

namespace mdaccel::ops {

#include "kernels/ops/baths/streaming.cl"

inline constexpr char streaming_file[] = "kernels/ops/baths/streaming.cl";

/// Describes a velocity along `velocity_axis` that goes linearly from `first` at the coordinate `start` on `axis` to
/// `last` at `end`, and is constant beyond them.
struct VelocityRamp {
  int velocity_axis;
  double first, last;
  int axis;
  double start, end;
};

/// Sets each atom's bias to the ramp's velocity.
inline void bias_by_ramp(Task& task, const VelocityRamp& ramp) {
  task.add<BiasByRamp>({streaming_file, "bias_by_ramp", ATOM_POSITION}, [&](auto& p) {
    task.store_place(ramp.start, p.start);
    p.length = ramp.end - ramp.start;
    p.first = ramp.first;
    p.last = ramp.last;
    p.axis = ramp.axis;
    p.velocity_axis = ramp.velocity_axis;
  });
}

/// Sets each atom's bias to the velocity of its bin's center of mass, along `axes`. `bin_of_atom` holds ints, and
/// `sums_of_bins` has PROFILE_COLUMNS accums for each of the `bins`.
inline void bias_by_profile(Task& task, AtomArray& bin_of_atom, const Buffer& sums_of_bins, int bins, int axes) {
  task.add({streaming_file, "recall_bin", 0, 0, {}, {bin_of_atom, Access::read}});
  task.add<BiasByProfile>({streaming_file, "bias_by_profile", 0, 0, {}, &sums_of_bins}, [&](auto& p) {
    p = {axes, bins};
  });
}

}  // namespace mdaccel::ops
