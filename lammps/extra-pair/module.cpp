// The styles whose base classes are in LAMMPS's EXTRA-PAIR package.
#include "lammps/core/pairs/charged_pairs.h"
#include "lammps/core/registry.h"
#include "pair_lj_cut_coul_debye.h"
#include "pair_lj_cut_coul_dsf.h"

namespace mdaccel::lammps {
namespace {

struct LjCutCoulDebye : CoulombHalf<LennardJonesHalf<LAMMPS_NS::PairLJCutCoulDebye>, ScreenedCoulomb> {
  using CoulombHalf::CoulombHalf;
  ScreenedCoulomb coulomb(int i, int j) const override { return {cut_coul[i][j], 1, kappa}; }
};

}  // namespace

extern "C" const char* mdaccel_register_EXTRA_PAIR(void* handle) {
  auto* lmp = static_cast<LAMMPS*>(handle);
  add_pair<LjCutCoulDebye>(lmp, "lj/cut/coul/debye");
  add_pair<PlusShiftedForce<LennardJonesHalf<LAMMPS_NS::PairLJCutCoulDSF>>>(lmp, "lj/cut/coul/dsf");
  return nullptr;
}

}  // namespace mdaccel::lammps
