// The styles whose base classes are in LAMMPS's FEP package.
#include "fix_adapt_fep.h"
#include "lammps/core/bind/registry.h"
#include "lammps/core/fixes/adapt.h"
#include "lammps/core/pairs/charged_pairs.h"
#include "pair_lj_cut_coul_cut_soft.h"
#include "pair_lj_cut_coul_long_soft.h"
#include "pair_lj_cut_soft.h"
#include "potentials/coulomb/soft_core.cl"
#include "potentials/pair/lj/lj_soft_core.cl"

namespace mdaccel::lammps {
namespace {

using formulas::SoftCoreCoulomb;

// Supplies the soft-core dispersion. The CPU styles keep lambda^n in lj1, alpha_LJ (1 - lambda)^2 in lj3, and
// alpha_C (1 - lambda)^2 in lj4.
template <typename CpuStyle>
struct SoftHalf : OnDevice<CpuStyle> {
  using OnDevice<CpuStyle>::OnDevice;

  formulas::LjSoftCore dispersion(int i, int j) const {
    return {this->cut_lj[i][j], this->lj1[i][j] * this->epsilon[i][j], this->sigma[i][j], this->lj3[i][j],
            this->offset[i][j]};
  }
};

struct Uncharged : PlainPair<Uncharged, LAMMPS_NS::PairLJCutSoft> {
  using PlainPair::PlainPair;
  formulas::LjSoftCore parameters(int i, int j) const {
    return {cut[i][j], lj1[i][j] * epsilon[i][j], sigma[i][j], lj3[i][j], offset[i][j]};
  }
};

struct Cut : CoulombHalf<SoftHalf<LAMMPS_NS::PairLJCutCoulCutSoft>, SoftCoreCoulomb> {
  using CoulombHalf::CoulombHalf;
  SoftCoreCoulomb coulomb(int i, int j) const override { return {cut_coul[i][j], lj1[i][j], lj4[i][j], 0}; }
};

struct Long : CoulombHalf<SoftHalf<LAMMPS_NS::PairLJCutCoulLongSoft>, SoftCoreCoulomb> {
  using CoulombHalf::CoulombHalf;
  SoftCoreCoulomb coulomb(int i, int j) const override { return {cut_coul, lj1[i][j], lj4[i][j], g_ewald}; }
};

}  // namespace

extern "C" void mdaccel_register_FEP(void* handle) {
  auto* lmp = static_cast<LAMMPS*>(handle);
  add_pair<Uncharged>(lmp, "lj/cut/soft");
  add_pair<Cut>(lmp, "lj/cut/coul/cut/soft");
  add_pair<Long>(lmp, "lj/cut/coul/long/soft");
  add_adapt<LAMMPS_NS::FixAdaptFEP>(lmp, "adapt/fep");
}

}  // namespace mdaccel::lammps
