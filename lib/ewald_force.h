#pragma once

#include <vector>

#include "lib/long_range_force.h"

namespace mdaccel {

/// The plain Ewald sum.
class EwaldForce : public LongRangeForce {
 public:
  /// A wave's periods along the three edges.
  using Wave = std::array<int, 3>;

  using LongRangeForce::LongRangeForce;

  /// One of each opposite pair.
  void set_waves(std::vector<Wave> waves);

 private:
  void sum_waves(const Work& earlier, const Buffer& positions, Buffer& forces, bool adds, Tallies tallies) override;

  std::vector<Wave> waves_;
  Buffer wave_list_;
  Buffer located_;
  Buffer factors_;
  Buffer potentials_;
};

}  // namespace mdaccel
