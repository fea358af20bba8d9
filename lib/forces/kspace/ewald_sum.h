#pragma once

#include <vector>

#include "lib/forces/kspace/kspace_force.h"

namespace mdaccel {

/// The plain Ewald sum.
class EwaldSum : public KSpaceForce {
 public:
  /// A wave's periods along the three edges.
  using KVector = std::array<int, 3>;

  using KSpaceForce::KSpaceForce;

  /// One of each opposite pair.
  void set_kvectors(std::vector<KVector> kvectors);

 private:
  void sum_kspace(const Work& earlier, const Buffer& positions, Buffer& forces, ForceUpdate update,
                  Tallies tallies) override;

  std::vector<KVector> kvectors_;
  Buffer kvector_list_;
  Buffer located_;
  Buffer factors_;
  Buffer potentials_;
};

}  // namespace mdaccel
