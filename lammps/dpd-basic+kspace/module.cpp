// The styles whose base classes are in LAMMPS's DPD-BASIC package, and need KSPACE too.
#include "lammps/core/bind/registry.h"
#include "lammps/core/pairs/charged_pairs.h"
#include "lammps/core/pairs/noisy_pairs.h"
#include "pair_dpd_coul_slater_long.h"
#include "potentials/coulomb/slater.cl"
#include "potentials/fluids/dpd.cl"

namespace mdaccel::lammps {
namespace {

struct DpdHalf : WithNoise<OnDevice<LAMMPS_NS::PairDPDCoulSlaterLong>> {
  using WithNoise::WithNoise;
  formulas::Dpd dispersion(int i, int j) const { return {cut_dpd[i][j], a0[i][j], gamma[i][j], sigma[i][j]}; }
};

// Binds pair_style dpd/coul/slater/long, in which each pair of types has its own cutoff for the smeared charges.
struct Charged : CoulombHalf<DpdHalf, formulas::SlaterCoulomb> {
  using CoulombHalf::CoulombHalf;
  formulas::SlaterCoulomb coulomb(int i, int j) const override {
    return {std::sqrt(cut_slatersq[i][j]), 1, g_ewald, 1 / lamda};
  }
};

}  // namespace

extern "C" void mdaccel_register_DPD_BASIC_KSPACE(void* handle) {
  auto* lmp = static_cast<LAMMPS*>(handle);
  add_pair<Charged>(lmp, "dpd/coul/slater/long");
}

}  // namespace mdaccel::lammps
