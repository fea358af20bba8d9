#pragma once

#include <vector>

#include "kernels/forces/manybody/records.h"
#include "lammps/core/bind/session.h"
#include "lib/forces/pair/scattering_pair_force.h"

namespace mdaccel::lammps {

/// Returns whether LAMMPS may keep its lists after an atom has moved half the skin.
inline bool may_put_off_rebuilds(const LAMMPS_NS::Neighbor& neighbor) {
  return neighbor.build_once != 0 || neighbor.every > 1 || neighbor.delay > 1;
}

/// Returns whether special_bonds takes pairs of these types out of the lists, now or later. LAMMPS does that for its
/// owned atoms and not for its ghosts. All ranks must call it together.
inline bool drops_bonded_partners(LAMMPS* lmp, const int* element_of_type) {
  const LAMMPS_NS::Atom& atom = *lmp->atom;
  const LAMMPS_NS::Force& force = *lmp->force;
  if (atom.molecular != LAMMPS_NS::Atom::MOLECULAR || force.kspace != nullptr) return false;
  const bool makes_bonds =
      !lmp->modify->get_fix_by_style("^bond/create").empty() || !lmp->modify->get_fix_by_style("^bond/react").empty();
  int drops = 0;
  for (int level = 0; level < 3; ++level) {
    if (force.special_lj[level + 1] != 0 || force.special_coul[level + 1] != 0) continue;
    if (makes_bonds) return true;
    for (int i = 0; i < atom.nlocal; ++i) {
      const int partners = atom.nspecial[i][level] - (level > 0 ? atom.nspecial[i][level - 1] : 0);
      if (partners > 0 && element_of_type[atom.type[i]] >= 0) drops = 1;
    }
  }
  MPI_Allreduce(MPI_IN_PLACE, &drops, 1, MPI_INT, MPI_MAX, lmp->world);
  return drops != 0;
}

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
