// The halves that pair styles with charges are put together from. A style is a Coulomb half over a dispersion half over
// its CPU style, and relies on the names that the CPU styles give their members.
#pragma once

#include "lammps/core/bind/device_pair.h"
#include "potentials/coulomb/ewald.cl"
#include "potentials/coulomb/screened.cl"
#include "potentials/coulomb/shifted_force.cl"
#include "potentials/coulomb/wolf.cl"
#include "potentials/pair/born.cl"
#include "potentials/pair/buckingham.cl"
#include "potentials/pair/lj/lj_charmm.h"
#include "potentials/pair/lj/lj_cut.h"
#include "potentials/pair/no_dispersion.cl"

namespace mdaccel::lammps {

using formulas::EwaldCoulomb;
using formulas::NoDispersion;
using formulas::ScreenedCoulomb;
using formulas::ShiftedForceCoulomb;

/// What the core-shell styles add to every squared distance.
constexpr double core_shell_padding = 1e-20;

template <typename CpuStyle>
struct LennardJonesHalf : OnDevice<CpuStyle> {
  using OnDevice<CpuStyle>::OnDevice;

  LjCutPair dispersion(int i, int j) const {
    return {{this->epsilon[i][j], this->sigma[i][j], this->cut_lj[i][j], this->offset[i][j]}};
  }
};

template <typename CpuStyle>
struct BuckinghamHalf : OnDevice<CpuStyle> {
  using OnDevice<CpuStyle>::OnDevice;

  formulas::Buckingham dispersion(int i, int j) const {
    return {this->cut_lj[i][j], this->a[i][j], this->rhoinv[i][j], this->c[i][j], this->offset[i][j]};
  }
};

template <typename CpuStyle, bool has_shells = false>
struct BornHalf : OnDevice<CpuStyle> {
  using OnDevice<CpuStyle>::OnDevice;
  static constexpr double padding = has_shells ? core_shell_padding : 0;

  formulas::Born dispersion(int i, int j) const {
    return {this->cut_lj[i][j], this->a[i][j], this->rhoinv[i][j],
            this->sigma[i][j],  this->c[i][j], this->d[i][j],
            this->offset[i][j], padding,       0};
  }
};

template <typename CpuStyle, typename Formula = LjCharmmPair>
struct CharmmHalf : OnDevice<CpuStyle> {
  using OnDevice<CpuStyle>::OnDevice;

  Formula dispersion(int i, int j) const {
    return {LjCharmmPair{this->cut_lj, this->cut_lj_inner, this->epsilon[i][j], this->sigma[i][j]}};
  }
};

template <typename CpuStyle>
struct EmptyHalf : OnDevice<CpuStyle> {
  using OnDevice<CpuStyle>::OnDevice;

  NoDispersion dispersion(int /*i*/, int /*j*/) const { return {}; }
};

template <typename Half, typename Coulomb>
struct CoulombHalf : Half {
  explicit CoulombHalf(LAMMPS* lmp) : Half(lmp) {}

  virtual Coulomb coulomb(int i, int j) const = 0;

  Potential potential(const PairSlot& slot) override {
    return charged_potential(
        this->symmetric_matrix(slot, [&](int i, int j) { return ChargedPair(this->dispersion(i, j), coulomb(i, j)); }));
  }
};

template <typename Half>
struct PlusCutCoulomb : CoulombHalf<Half, ScreenedCoulomb> {
  using CoulombHalf<Half, ScreenedCoulomb>::CoulombHalf;

  ScreenedCoulomb coulomb(int i, int j) const override { return {this->cut_coul[i][j], 1, 0}; }
};

template <typename Half>
struct PlusEwald : CoulombHalf<Half, EwaldCoulomb> {
  using CoulombHalf<Half, EwaldCoulomb>::CoulombHalf;

  EwaldCoulomb coulomb(int /*i*/, int /*j*/) const override { return {this->cut_coul, 1, this->g_ewald}; }
};

template <typename Half>
struct PlusWolf : CoulombHalf<Half, formulas::WolfCoulomb> {
  using CoulombHalf<Half, formulas::WolfCoulomb>::CoulombHalf;

  formulas::WolfCoulomb coulomb(int /*i*/, int /*j*/) const override {
    return formulas::WolfCoulomb::of(this->cut_coul, this->alf, Half::padding);
  }
};

template <typename Half>
struct PlusShiftedForce : CoulombHalf<Half, ShiftedForceCoulomb> {
  using CoulombHalf<Half, ShiftedForceCoulomb>::CoulombHalf;

  ShiftedForceCoulomb coulomb(int /*i*/, int /*j*/) const override {
    return {this->cut_coul, this->alpha, this->e_shift, this->f_shift};
  }
};

}  // namespace mdaccel::lammps
