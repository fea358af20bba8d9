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

/// The core-shell styles add this to every squared distance, in the host's units.
constexpr double core_shell_padding = 1e-20;

/// Supplies the dispersion of the lj/cut styles. Each half's `dispersion(i, j)` takes LAMMPS's types, with i <= j.
template <typename CpuStyle>
struct LennardJonesHalf : OnDevice<CpuStyle> {
  using OnDevice<CpuStyle>::OnDevice;
  LoopReads loop_reads() const override { return LoopReads::derived_numbers; }

  LjCutPair dispersion(int i, int j) const {
    return {{this->epsilon[i][j], this->sigma[i][j], this->cut_lj[i][j], this->offset[i][j]}};
  }
};

/// Supplies the dispersion of the buck styles.
template <typename CpuStyle>
struct BuckinghamHalf : OnDevice<CpuStyle> {
  using OnDevice<CpuStyle>::OnDevice;

  formulas::Buckingham dispersion(int i, int j) const {
    return {this->cut_lj[i][j], this->a[i][j], this->rhoinv[i][j], this->c[i][j], this->offset[i][j]};
  }
};

/// Tells whether each ion is one particle, or a core and a shell that may coincide.
enum class Ions { rigid, core_shell };

/// Supplies the dispersion of the born styles.
template <typename CpuStyle, Ions ions = Ions::rigid>
struct BornHalf : OnDevice<CpuStyle> {
  using OnDevice<CpuStyle>::OnDevice;
  static constexpr double padding = ions == Ions::core_shell ? core_shell_padding : 0;

  formulas::Born dispersion(int i, int j) const {
    return {this->cut_lj[i][j], this->a[i][j], this->rhoinv[i][j],
            this->sigma[i][j],  this->c[i][j], this->d[i][j],
            this->offset[i][j], padding,       0};
  }
};

/// Supplies the dispersion of the lj/charmm styles or, with LjForceSwitchPair, of lj/charmmfsw.
template <typename CpuStyle, typename Formula = LjCharmmPair>
struct CharmmHalf : OnDevice<CpuStyle> {
  using OnDevice<CpuStyle>::OnDevice;
  LoopReads loop_reads() const override { return LoopReads::derived_numbers; }

  Formula dispersion(int i, int j) const {
    return {LjCharmmPair{this->cut_lj, this->cut_lj_inner, this->epsilon[i][j], this->sigma[i][j]}};
  }
};

/// Supplies no dispersion, for a style that is a Coulomb term alone.
template <typename CpuStyle>
struct EmptyHalf : OnDevice<CpuStyle> {
  using OnDevice<CpuStyle>::OnDevice;
  static constexpr double padding = 0;

  NoDispersion dispersion(int /*i*/, int /*j*/) const { return {}; }
};

/// Completes a style by adding a `Coulomb` term to the dispersion of `Half`. One pair loop computes both.
template <typename Half, typename Coulomb>
struct CoulombHalf : Half {
  explicit CoulombHalf(LAMMPS* lmp) : Half(lmp) {}

  /// Returns the Coulomb term's parameters for LAMMPS's types i <= j.
  virtual Coulomb coulomb(int i, int j) const = 0;

  Potential potential(const PairSlot& slot) override {
    return charged_potential(
        this->symmetric_matrix(slot, [&](int i, int j) { return ChargedPair(this->dispersion(i, j), coulomb(i, j)); }));
  }
};

/// Adds the plain Coulomb term of the coul/cut styles, with a cutoff for each pair of types.
template <typename Half>
struct PlusCutCoulomb : CoulombHalf<Half, ScreenedCoulomb> {
  using CoulombHalf<Half, ScreenedCoulomb>::CoulombHalf;

  ScreenedCoulomb coulomb(int i, int j) const override { return {this->cut_coul[i][j], 1, 0}; }
};

/// Adds the real-space Ewald term of the coul/long styles.
template <typename Half>
struct PlusEwald : CoulombHalf<Half, EwaldCoulomb> {
  using CoulombHalf<Half, EwaldCoulomb>::CoulombHalf;

  EwaldCoulomb coulomb(int /*i*/, int /*j*/) const override { return {this->cut_coul, 1, this->g_ewald}; }
};

/// Adds the Wolf sum of the coul/wolf styles to a BornHalf or an EmptyHalf.
template <typename Half>
struct PlusWolf : CoulombHalf<Half, formulas::WolfCoulomb> {
  using CoulombHalf<Half, formulas::WolfCoulomb>::CoulombHalf;

  formulas::WolfCoulomb coulomb(int /*i*/, int /*j*/) const override {
    return formulas::WolfCoulomb::of(this->cut_coul, this->alf, Half::padding);
  }
};

/// Adds the damped shifted force of the coul/dsf styles.
template <typename Half>
struct PlusShiftedForce : CoulombHalf<Half, ShiftedForceCoulomb> {
  using CoulombHalf<Half, ShiftedForceCoulomb>::CoulombHalf;

  ShiftedForceCoulomb coulomb(int /*i*/, int /*j*/) const override {
    return {this->cut_coul, this->alpha, this->e_shift, this->f_shift};
  }
};

}  // namespace mdaccel::lammps
