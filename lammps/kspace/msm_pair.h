// The pair style beside kspace_style msm, which itself runs on the host.
#pragma once

#include "kspace.h"
#include "lammps/core/pairs/charged_pairs.h"
#include "pair_lj_cut_coul_msm.h"
#include "potentials/coulomb/msm.cl"

namespace mdaccel::lammps {

/// Binds pair_style lj/cut/coul/msm. MSM's quick scalar pressure takes a third of the Coulomb energy for each diagonal
/// element of the virial. With it the style is two terms, so that the dispersion's virial is known alone.
class LjCutCoulMsm : public LennardJonesHalf<LAMMPS_NS::PairLJCutCoulMSM> {
 public:
  using LennardJonesHalf::LennardJonesHalf;

  int part_count() const override { return has_scalar_pressure() ? 2 : 1; }

  Potential potential(const PairSlot& slot) override {
    if (has_scalar_pressure())
      return pair_potential(symmetric_matrix(slot, [&](int i, int j) { return dispersion(i, j); }));
    return charged_potential(
        symmetric_matrix(slot, [&](int i, int j) { return ChargedPair(dispersion(i, j), coulomb()); }));
  }

  Potential second_part(const PairSlot& slot) override {
    return charged_potential(pair_matrix(slot, [&](int, int) { return ChargedPair(NoDispersion{}, coulomb()); }));
  }

  void compute(int eflag, int vflag) override {
    const bool needs_energy = is_on_device() && has_scalar_pressure() && vflag != 0;
    // The CPU style refuses a per-atom virial before it looks at a list.
    if (needs_energy && vflag > LAMMPS_NS::VIRIAL_FDOTR)
      return PairLJCutCoulMSM::compute(eflag, vflag);  // NOLINT(bugprone-parent-virtual-call)
    LennardJonesHalf::compute(needs_energy ? eflag | LAMMPS_NS::ENERGY_GLOBAL : eflag, vflag);
  }

 private:
  bool has_scalar_pressure() const { return force->kspace != nullptr && force->kspace->scalar_pressure_flag != 0; }

  // In a hybrid, the CPU style takes the other sub-styles' Coulomb energy in place of its own.
  bool device_can_run() const override { return !has_scalar_pressure() || force->pair == this; }

  void after_compute(PairForce& dispersion_term) override {
    if (!has_scalar_pressure() || vflag_global == 0) return;
    const TermTotals totals = dispersion_term.totals();
    for (int k = 0; k < 6; ++k) virial[k] = totals.virial[k] + (k < 3 ? eng_coul / 3 : 0);
  }

  // Returns the Coulomb term with the splitting polynomial of the k-space style's order.
  formulas::MsmCoulomb coulomb() const {
    formulas::MsmCoulomb p{cut_coul, 1 / cut_coul, {}};
    const int degree = force->kspace->order / 2;
    std::copy_n(force->kspace->get_gcons()[degree], degree + 1, p.gamma);
    return p;
  }
};

}  // namespace mdaccel::lammps
