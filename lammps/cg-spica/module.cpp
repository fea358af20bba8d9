// The styles whose base classes are in LAMMPS's CG-SPICA package.
#include "lammps/core/bind/registry.h"
#include "lammps/core/pairs/charged_pairs.h"
#include "lj_spica_common.h"
#include "pair_lj_spica.h"
#include "pair_lj_spica_coul_long.h"
#include "potentials/pair/lj/lj_powers.cl"

namespace mdaccel::lammps {
namespace {

// Returns the parameters for one of SPICA's forms, such as lj9_6, which sets the two powers and the prefactor.
formulas::LjPowers spica(int form, double cutoff, double epsilon, double sigma, double shift) {
  using namespace LAMMPS_NS::LJSPICAParms;
  return {cutoff, lj_prefact[form] * epsilon, sigma, lj_pow1[form], lj_pow2[form], shift};
}

struct Spica : PlainPair<Spica, LAMMPS_NS::PairLJSPICA> {
  using PlainPair::PlainPair;
  formulas::LjPowers parameters(int i, int j) const {
    return spica(lj_type[i][j], cut[i][j], epsilon[i][j], sigma[i][j], offset[i][j]);
  }
};

struct SpicaHalf : OnDevice<LAMMPS_NS::PairLJSPICACoulLong> {
  using OnDevice::OnDevice;
  formulas::LjPowers dispersion(int i, int j) const {
    return spica(lj_type[i][j], cut_lj[i][j], epsilon[i][j], sigma[i][j], offset[i][j]);
  }
};

}  // namespace

extern "C" void mdaccel_register_CG_SPICA(void* handle) {
  auto* lmp = static_cast<LAMMPS*>(handle);
  for (const std::string name : {"lj/spica", "lj/sdk"}) {
    add_pair<Spica>(lmp, name);
    add_pair<PlusEwald<SpicaHalf>>(lmp, name + "/coul/long");
  }
}

}  // namespace mdaccel::lammps
