// TIP4P water, whose oxygen's charge sits on a virtual site M, on the bisector of its two hydrogens:
//   x_M = x_O + alpha ((x_H1 - x_O) + (x_H2 - x_O)) / 2
// Jorgensen, Chandrasekhar, Madura, Impey, Klein, J Chem Phys, 79, 926 (1983).
#pragma once

#include "lammps/core/pairs/charged_pairs.h"
#include "lib/forces/pair/virtual_site_force.h"
#include "lib/forces/virtual_sites.h"
#include "pair_lj_cut_tip4p_long.h"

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

/// Binds pair_style lj/cut/tip4p/long as two terms: Lennard-Jones between the atoms, and Coulomb between the charges.
class LjCutTip4pLong : public LennardJonesHalf<LAMMPS_NS::PairLJCutTIP4PLong> {
 public:
  explicit LjCutTip4pLong(LAMMPS* lmp) : LennardJonesHalf(lmp) {
    // Session::with_ghosts_folded needs this much room in LAMMPS's buffers.
    comm_reverse = comm_reverse_off = TALLY_COUNT;
  }

  int part_count() const override { return 2; }

  Potential potential(const PairSlot& slot) override {
    return pair_potential(
        symmetric_matrix(slot, [&](int i, int j) { return cut_ljsq[i][j] > 0 ? dispersion(i, j) : LjCutPair{}; }));
  }

  Potential second_part(const PairSlot& slot) override {
    return charged_potential(pair_matrix(slot, [&](int, int) {
      return ChargedPair(NoDispersion{cut_coul + 2 * qdist}, EwaldCoulomb{cut_coul, 1, g_ewald});
    }));
  }

  PairForce& place_term(System& system, std::size_t index, int part, const PairPotential& formula) override {
    return part == 1 ? system.place_term<VirtualSiteForce>(index) : system.place_term_for(index, formula);
  }

  void second_part_was_loaded(PairForce& term, const Atoms& loaded) override {
    place_water_charges(lmp, loaded, dynamic_cast<VirtualSiteForce&>(term).sites(), typeO, typeH, alpha);
  }
};

}  // namespace mdaccel::lammps
