#pragma once

#include "lammps/core/device_pair.h"
#include "pair_lj_cut.h"

namespace mdaccel::lammps {

class PairLjCutGpu : public OnDevice<LAMMPS_NS::PairLJCut> {
 public:
  using OnDevice::OnDevice;

  Potential potential(const PairSlot& slot) override {
    return lennard_jones(pair_matrix(slot, [this](int a, int b) {
      const auto [i, j] = std::minmax(a, b);
      return LennardJonesPair{epsilon[i][j], sigma[i][j], cut[i][j], offset[i][j]};
    }));
  }
};

}  // namespace mdaccel::lammps
