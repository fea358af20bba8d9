// The styles whose base classes are in LAMMPS's KSPACE package.
#include "lammps/core/bind/registry.h"
#include "lammps/kspace/msm_pair.h"
#include "lammps/kspace/solvers.h"
#include "pair_born_coul_long.h"
#include "pair_buck_coul_long.h"
#include "pair_coul_long.h"
#include "pair_lj_charmm_coul_long.h"
#include "pair_lj_charmmfsw_coul_long.h"
#include "pair_lj_cut_tip4p_long.h"

namespace mdaccel::lammps {
namespace {

struct CoulLong : CoulombHalf<EmptyHalf<LAMMPS_NS::PairCoulLong>, EwaldCoulomb> {
  using CoulombHalf::CoulombHalf;
  EwaldCoulomb coulomb(int i, int j) const override { return {cut_coul, scale[i][j], g_ewald}; }
};

// Registers a k-space style as name/gpu.
template <typename Style>
void add_kspace(LAMMPS* lmp, const std::string& name) {
  kspace_factories(lmp).set(name + "/gpu", create_force_style<Style, LAMMPS_NS::KSpace>);
}

}  // namespace

extern "C" void mdaccel_register_KSPACE(void* handle) {
  auto* lmp = static_cast<LAMMPS*>(handle);
  add_pair<CoulLong>(lmp, "coul/long");
  add_pair<PlusEwald<LennardJonesHalf<LAMMPS_NS::PairLJCutCoulLong>>>(lmp, "lj/cut/coul/long");
  add_pair<PlusEwald<BuckinghamHalf<LAMMPS_NS::PairBuckCoulLong>>>(lmp, "buck/coul/long");
  add_pair<PlusEwald<CharmmHalf<LAMMPS_NS::PairLJCharmmCoulLong>>>(lmp, "lj/charmm/coul/long");
  add_pair<PlusEwald<CharmmHalf<LAMMPS_NS::PairLJCharmmfswCoulLong, LjForceSwitchPair>>>(lmp, "lj/charmmfsw/coul/long");
  add_pair<PlusEwald<BornHalf<LAMMPS_NS::PairBornCoulLong>>>(lmp, "born/coul/long");
  add_pair<LjCutCoulMsm>(lmp, "lj/cut/coul/msm");
  add_pair<LjCutTip4p<LAMMPS_NS::PairLJCutTIP4PLong, EwaldCoulomb>>(lmp, "lj/cut/tip4p/long");
  add_kspace<Ewald>(lmp, "ewald");
  add_kspace<PppmStyle<LAMMPS_NS::PPPM>>(lmp, "pppm");
  add_kspace<CoarseGrainedPppm>(lmp, "pppm/cg");
  add_kspace<PppmStyle<LAMMPS_NS::PPPMTIP4P>>(lmp, "pppm/tip4p");
}

}  // namespace mdaccel::lammps
