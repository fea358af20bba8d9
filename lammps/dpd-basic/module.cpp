// The styles whose base classes are in LAMMPS's DPD-BASIC package.
#include "lammps/core/bind/registry.h"
#include "lammps/core/pairs/noisy_pairs.h"
#include "pair_dpd.h"
#include "pair_dpd_ext.h"
#include "pair_dpd_ext_tstat.h"
#include "pair_dpd_tstat.h"
#include "potentials/fluids/dpd.cl"
#include "potentials/fluids/extended_dpd.cl"

namespace mdaccel::lammps {
namespace {

struct Dpd : WithNoise<PlainPair<Dpd, LAMMPS_NS::PairDPD>> {
  using WithNoise::WithNoise;
  LoopReads loop_reads() const override { return LoopReads::coefficients; }
  formulas::Dpd parameters(int i, int j) const { return {cut[i][j], a0[i][j], gamma[i][j], sigma[i][j]}; }
};

// Binds pair_style dpd/tstat, which is DPD without the conservative force. Its temperature ramps over the run, so k_B T
// goes into the noise's scale and not into sigma.
struct Thermostat : WithNoise<PlainPair<Thermostat, LAMMPS_NS::PairDPDTstat>> {
  using WithNoise::WithNoise;
  formulas::Dpd parameters(int i, int j) const { return {cut[i][j], 0, gamma[i][j], std::sqrt(2 * gamma[i][j])}; }
  double thermal_energy() const override { return force->boltz * ramp_over_run(lmp, t_start, t_stop); }
};

struct Extended : WithNoise<PlainPair<Extended, LAMMPS_NS::PairDPDExt>> {
  using WithNoise::WithNoise;
  formulas::ExtendedDpd parameters(int i, int j) const {
    return {cut[i][j], a0[i][j], gamma[i][j], sigma[i][j], gammaT[i][j], sigmaT[i][j], ws[i][j], wsT[i][j]};
  }
};

struct ExtendedThermostat : WithNoise<PlainPair<ExtendedThermostat, LAMMPS_NS::PairDPDExtTstat>> {
  using WithNoise::WithNoise;
  formulas::ExtendedDpd parameters(int i, int j) const {
    return {cut[i][j], 0,        gamma[i][j], std::sqrt(2 * gamma[i][j]), gammaT[i][j], std::sqrt(2 * gammaT[i][j]),
            ws[i][j],  wsT[i][j]};
  }
  double thermal_energy() const override { return force->boltz * ramp_over_run(lmp, t_start, t_stop); }
};

}  // namespace

extern "C" void mdaccel_register_DPD_BASIC(void* handle) {
  auto* lmp = static_cast<LAMMPS*>(handle);
  add_pair<Dpd>(lmp, "dpd");
  add_pair<Thermostat>(lmp, "dpd/tstat");
  add_pair<Extended>(lmp, "dpd/ext");
  add_pair<ExtendedThermostat>(lmp, "dpd/ext/tstat");
}

}  // namespace mdaccel::lammps
