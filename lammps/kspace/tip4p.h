// TIP4P water, whose oxygen's charge sits on the bisector of its two hydrogens.
#pragma once

#include "lammps/core/pairs/charged_pairs.h"
#include "lib/forces/virtual_sites.h"
#include "pair_lj_cut_tip4p_long.h"

namespace mdaccel::lammps {

/// The molecules among the loaded atoms. An oxygen's hydrogens have the next two IDs.
inline std::vector<VirtualSite> view_water(LAMMPS* lmp, const Atoms& loaded, int oxygen_type, int hydrogen_type) {
  LAMMPS_NS::Atom& atom = *lmp->atom;
  std::vector<VirtualSite> charges;
  for (int i = 0; i < loaded.total(); ++i) {
    if (atom.type[i] != oxygen_type) continue;
    VirtualSite charge{i, {atom.map(atom.tag[i] + 1), atom.map(atom.tag[i] + 2)}};
    if (std::min(charge.parents[0], charge.parents[1]) < 0) {
      // The ghosts' shell cuts through molecules only beyond the cutoff.
      if (i >= atom.nlocal) continue;
      lmp->error->one(FLERR, "TIP4P hydrogen is missing");
    }
    for (int& hydrogen : charge.parents) {
      if (atom.type[hydrogen] != hydrogen_type) lmp->error->one(FLERR, "TIP4P hydrogen has incorrect atom type");
      if (loaded.total() > loaded.owned()) hydrogen = lmp->domain->closest_image(i, hydrogen);
    }
    charges.push_back(charge);
  }
  return charges;
}

inline void place_water_charges(LAMMPS* lmp, const Atoms& loaded, VirtualSites& packed, int oxygen_type,
                                int hydrogen_type, double share) {
  if (loaded.order.halo != nullptr) return packed.set_water(oxygen_type, share);
  packed.set(view_water(lmp, loaded, oxygen_type, hydrogen_type), share);
}

/// Two terms: Lennard-Jones between the atoms, and Coulomb between the charges.
class LjCutTip4pLong : public LennardJonesHalf<LAMMPS_NS::PairLJCutTIP4PLong> {
 public:
  explicit LjCutTip4pLong(LAMMPS* lmp) : LennardJonesHalf(lmp) {
    // Room for Session::with_ghosts_folded.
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

  void second_part_was_loaded(PairForce& term, const Atoms& loaded) override {
    place_water_charges(lmp, loaded, term.use_virtual_sites(), typeO, typeH, alpha);
  }
};

}  // namespace mdaccel::lammps
