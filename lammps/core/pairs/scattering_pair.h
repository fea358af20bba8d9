#pragma once

#include <vector>

#include "kernels/forces/manybody/records.h"
#include "lammps/core/bind/session.h"
#include "lib/forces/pair/scattering_pair_force.h"

namespace mdaccel::lammps {

/// Binds a style whose loop scatters forces to each atom's neighbors, which may be the host's ghosts.
template <typename CpuStyle>
class ScatteringPair : public OnDevice<CpuStyle> {
 public:
  explicit ScatteringPair(LAMMPS* lmp) : OnDevice<CpuStyle>(lmp) {
    this->comm_reverse = this->comm_reverse_off = GHOST_ROW;
  }

  bool weighs_special_bonds() const override { return false; }

 protected:
  // Adds the forces and tallies of the host's ghosts to their owners, since LAMMPS would not see to it with newton off.
  void after_compute(PairForce& first) override {
    auto* term = dynamic_cast<ScatteringPairForce*>(&first);
    if (term == nullptr || this->session().holds_resident_atoms()) return;
    const bool per_atom = this->eflag_atom || this->vflag_atom;
    const std::vector<double> of_ghosts =
        term->scattered().take_ghost_rows(per_atom ? Tallies::per_atom : Tallies::none);
    rows_.assign(static_cast<std::size_t>(this->atom->nlocal) * GHOST_ROW, 0);
    rows_.insert(rows_.end(), of_ghosts.begin(), of_ghosts.end());
    LAMMPS_NS::FixGPU::add_to_owners(this->lmp, rows_.data(), GHOST_ROW);
    for (int i = 0; i < this->atom->nlocal; ++i) {
      for (int axis = 0; axis < 3; ++axis) this->atom->f[i][axis] += row(i)[axis];
      if (this->eflag_atom) this->eatom[i] += row(i)[3];
      for (int k = 0; k < 6 && this->vflag_atom; ++k) this->vatom[i][k] += row(i)[4 + k];
    }
  }

 private:
  double* row(int atom) { return rows_.data() + static_cast<std::size_t>(atom) * GHOST_ROW; }

  std::vector<double> rows_;
};

}  // namespace mdaccel::lammps
