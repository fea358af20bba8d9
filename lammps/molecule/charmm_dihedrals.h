// CHARMM's dihedrals, which bring the 1-4 pair interaction of their two ends.
#pragma once

#include "dihedral_charmm.h"
#include "dihedral_charmmfsw.h"
#include "lammps/core/bind/device_bonded.h"
#include "potentials/pair/lj/lj_charmm.h"

namespace mdaccel::lammps {

/// Binds dihedral_style charmm or charmmfsw: E = K (1 + cos(n phi - d)), and a second term for the weighted 1-4 pairs.
template <typename CpuStyle>
class CharmmDihedral : public BondedWithEnds<CharmmDihedral<CpuStyle>, CpuStyle> {
  using Base = BondedWithEnds<CharmmDihedral, CpuStyle>;

 public:
  using Base::Base;

  void init_style() override {
    Base::init_style();
    this->keep_on_host_if(has_ends() && watches_each_pair(this->lmp), "a compute that tallies each pair");
  }

  FourierTorsion parameters(int t) {
    return TorsionSeries(this->table)
        .add_barrier(this->k[t], this->multiplicity[t], this->cos_shift[t], this->sin_shift[t])
        .parameters();
  }

 private:
  static constexpr bool switches_force = std::is_same_v<CpuStyle, LAMMPS_NS::DihedralCharmmfsw>;

  bool has_ends() const override { return this->weightflag != 0; }
  bool joins_ends(int type) const override { return this->weight[type] > 0; }

  // Returns the potential of the 1-4 pairs. Its Coulomb term is shifted only where the CPU's charmmfsw shifts it.
  BondedPotential ends_potential() const override {
    double inverse_cutoff = 0;
    if constexpr (switches_force) inverse_cutoff = this->dihedflag != 0 ? 0 : this->cut_coulinv14;
    BondedPotential ends(this->of_each_type([&](int t) {
      return TorsionEnds{this->weight[t], inverse_cutoff, 1.0 * this->implicit};
    }),
                         pair_table());
    ends.reads_charges = true;
    return ends;
  }

  // Returns 4 epsilon, sigma and the energy's shift for each pair of atom types, row by row; see torsion_ends.cl.
  std::vector<double> pair_table() const {
    std::vector<double> rows;
    for (int i = 1; i <= this->atom->ntypes; ++i) {
      for (int j = 1; j <= this->atom->ntypes; ++j) {
        // These are the coefficients of r^-12 and r^-6.
        const double repulsion = this->lj14_3[i][j];
        const double attraction = this->lj14_4[i][j];
        const double sixth = attraction != 0 ? repulsion / attraction : 0;
        LjForceSwitchPair pair{{0, 0, sixth != 0 ? attraction / sixth / 4 : 0, std::sqrt(std::cbrt(sixth))}};
        if constexpr (switches_force) {
          pair.cutoff = this->cut_lj14;
          pair.inner_cutoff = this->cut_lj_inner14;
        }
        rows.insert(rows.end(), {4 * pair.epsilon, pair.sigma, switches_force ? pair.energy_shift() : 0});
      }
    }
    return rows;
  }

  // Gives the 1-4 pairs' energy and virial to the pair style, as LAMMPS does.
  TallyTargets targets_of_ends() override {
    Pair& pair = *this->force->pair;
    TallyTargets targets = TallyTargets::of(pair);
    // A pair style that takes its virial from the forces has done so already, and has lowered its flag.
    targets.virial = this->vflag_global ? pair.virial : nullptr;
    if (this->eflag_global == 0) targets.energy = targets.coulomb_energy = nullptr;
    if (this->eflag_atom == 0) targets.atom_energies = nullptr;
    if (this->vflag_atom == 0) targets.atom_virials = nullptr;
    return targets;
  }
};

}  // namespace mdaccel::lammps
