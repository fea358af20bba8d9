// TIP4P water, whose oxygen's charge sits on a virtual site M, on the bisector of its two hydrogens:
//   x_M = x_O + alpha ((x_H1 - x_O) + (x_H2 - x_O)) / 2
// Jorgensen, Chandrasekhar, Madura, Impey, Klein, J Chem Phys, 79, 926 (1983).
#pragma once

#include "lammps/core/pairs/charged_pairs.h"
#include "lib/forces/pair/virtual_site_force.h"
#include "lib/forces/virtual_sites.h"

namespace mdaccel::lammps {

/// Returns the virtual site of each molecule among the loaded atoms. An oxygen's hydrogens have the next two IDs.
inline std::vector<VirtualSite> view_water(LAMMPS* lmp, const Atoms& loaded, int oxygen_type, int hydrogen_type) {
  LAMMPS_NS::Atom& atom = *lmp->atom;
  std::vector<VirtualSite> sites;
  for (int i = 0; i < loaded.total(); ++i) {
    if (atom.type[i] != oxygen_type) continue;
    VirtualSite site{i, {atom.map(atom.tag[i] + 1), atom.map(atom.tag[i] + 2)}};
    if (std::min(site.parents[0], site.parents[1]) < 0) {
      // The ghosts' shell cuts through molecules only beyond the cutoff.
      if (i >= atom.nlocal) continue;
      lmp->error->one(FLERR, "TIP4P hydrogen is missing");
    }
    for (int& hydrogen : site.parents) {
      if (atom.type[hydrogen] != hydrogen_type) lmp->error->one(FLERR, "TIP4P hydrogen has incorrect atom type");
      if (loaded.total() > loaded.owned()) hydrogen = lmp->domain->closest_image(i, hydrogen);
    }
    sites.push_back(site);
  }
  return sites;
}

/// Sets the virtual sites of the loaded atoms. With a halo from other ranks, the device finds the molecules itself.
inline void place_water_charges(LAMMPS* lmp, const Atoms& loaded, VirtualSites& virtual_sites, int oxygen_type,
                                int hydrogen_type, double alpha) {
  if (loaded.order.halo != nullptr) return virtual_sites.set_water(oxygen_type, alpha);
  virtual_sites.set(view_water(lmp, loaded, oxygen_type, hydrogen_type), alpha);
}

/// Binds pair_style lj/cut/tip4p/cut or long as two terms: Lennard-Jones between the atoms, and a ScreenedCoulomb or an
/// EwaldCoulomb between the charges.
template <typename CpuStyle, typename Coulomb>
class LjCutTip4p : public LennardJonesHalf<CpuStyle> {
 public:
  explicit LjCutTip4p(LAMMPS* lmp) : LennardJonesHalf<CpuStyle>(lmp) {
    // Session::with_ghosts_folded needs this much room in LAMMPS's buffers.
    this->comm_reverse = this->comm_reverse_off = TALLY_COUNT;
  }

  int part_count() const override { return 2; }
  bool adds_forces_to_ghosts() const override { return true; }

  Potential potential(const PairSlot& slot) override {
    return pair_potential(this->symmetric_matrix(
        slot, [&](int i, int j) { return this->cut_ljsq[i][j] > 0 ? this->dispersion(i, j) : LjCutPair{}; }));
  }

  Potential second_part(const PairSlot& slot) override {
    Coulomb coulomb{this->cut_coul, 1, 0};
    if constexpr (std::is_same_v<Coulomb, EwaldCoulomb>) coulomb = {this->cut_coul, 1, this->g_ewald};
    return charged_potential(this->pair_matrix(
        slot, [&](int, int) { return ChargedPair(NoDispersion{this->cut_coul + 2 * this->qdist}, coulomb); }));
  }

  PairForce& place_term(System& system, std::size_t index, int part, const PairPotential& formula) override {
    return part == 1 ? system.place_term<VirtualSiteForce>(index) : system.place_term_for(index, formula);
  }

  void second_part_was_loaded(PairForce& term, const Atoms& loaded) override {
    place_water_charges(this->lmp, loaded, dynamic_cast<VirtualSiteForce&>(term).sites(), this->typeO, this->typeH,
                        this->alpha);
  }
};

}  // namespace mdaccel::lammps
