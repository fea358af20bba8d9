// The styles whose base classes are in LAMMPS's CORESHELL package, and need KSPACE too.
#include "lammps/core/bind/registry.h"
#include "lammps/core/pairs/charged_pairs.h"
#include "pair_born_coul_long_cs.h"
#include "pair_coul_long_cs.h"
#include "potentials/coulomb/core_shell.cl"

namespace mdaccel::lammps {
namespace {

using formulas::CoreShellCoulomb;

// The CPU styles add this distance to the r of a special pair, such as a core and its own shell.
constexpr double special_padding = 1e-6;

CoreShellCoulomb core_shell(double cutoff, double scale, double g_ewald) {
  return {cutoff, scale, g_ewald, core_shell_padding, special_padding};
}

struct Coulomb : CoulombHalf<EmptyHalf<LAMMPS_NS::PairCoulLongCS>, CoreShellCoulomb> {
  using CoulombHalf::CoulombHalf;
  CoreShellCoulomb coulomb(int i, int j) const override { return core_shell(cut_coul, scale[i][j], g_ewald); }
};

// Supplies the Born term of born/coul/long/cs, which pads special pairs too.
struct PaddedBornHalf : BornHalf<LAMMPS_NS::PairBornCoulLongCS, Ions::core_shell> {
  using BornHalf::BornHalf;

  formulas::Born dispersion(int i, int j) const {
    formulas::Born p = BornHalf::dispersion(i, j);
    p.special_padding = special_padding * special_padding;
    return p;
  }
};

struct Born : CoulombHalf<PaddedBornHalf, CoreShellCoulomb> {
  using CoulombHalf::CoulombHalf;
  CoreShellCoulomb coulomb(int /*i*/, int /*j*/) const override { return core_shell(cut_coul, 1, g_ewald); }
};

}  // namespace

extern "C" void mdaccel_register_CORESHELL_KSPACE(void* handle) {
  auto* lmp = static_cast<LAMMPS*>(handle);
  add_pair<Coulomb>(lmp, "coul/long/cs");
  add_pair<Born>(lmp, "born/coul/long/cs");
}

}  // namespace mdaccel::lammps
