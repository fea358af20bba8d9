#pragma once

#include "compute_momentum.h"
#include "lammps/core/computes/sums/group_sums.h"

namespace mdaccel::lammps {

/// This is compute momentum, the sum of m v over a group.
class GroupMomentum : public GlobalOnDevice<LAMMPS_NS::ComputeMomentum> {
 public:
  using GlobalOnDevice::GlobalOnDevice;

  Finish record(Sampler& sampler) override {
    const Reading sums = sum_over_group(sampler, *this, moments::momentum_terms());
    return [this, sums] { std::copy_n(sums.over_ranks().begin(), 3, vector); };
  }

 private:
  bool needs_doubles() const override { return false; }
};

}  // namespace mdaccel::lammps
