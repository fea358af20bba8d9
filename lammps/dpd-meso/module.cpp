// The styles whose base classes are in LAMMPS's DPD-MESO package.
#include "lammps/core/bind/registry.h"
#include "lammps/core/pairs/noisy_pairs.h"
#include "pair_edpd.h"
#include "pair_mdpd.h"
#include "potentials/fluids/energy_dpd.cl"
#include "potentials/fluids/many_body_dpd.cl"

namespace mdaccel::lammps {
namespace {

// Binds pair_style mdpd, and passes on the local densities that the host has summed.
struct ManyBody : WithNoise<PlainPair<ManyBody, LAMMPS_NS::PairMDPD>> {
  using WithNoise::WithNoise;
  formulas::ManyBodyDpd parameters(int i, int j) const {
    return {cut[i][j], A_att[i][j], B_rep[i][j], gamma[i][j], sigma[i][j], cut_r[i][j]};
  }
  ExtraValues extra_of(int i) override { return {atom->rho[i]}; }
};

// Binds pair_style edpd. It passes on the host's temperatures and heat capacities, and adds the heat to edpd_flux.
struct WithEnergy : WithNoise<PlainPair<WithEnergy, LAMMPS_NS::PairEDPD>> {
  using WithNoise::WithNoise;

  // With unlike masses, the CPU style's heat depends on which atom of a pair comes first in its list.
  bool device_can_run() const override {
    const double* masses = atom->mass + 1;
    return WithNoise::device_can_run() && std::equal(masses + 1, masses + atom->ntypes, masses);
  }

  formulas::EnergyDpd parameters(int i, int j) const {
    formulas::EnergyDpd p{cut[i][j],  a0[i][j],    gamma[i][j],  power[i][j], 1 / atom->mass[i],
                          cutT[i][j], kappa[i][j], powerT[i][j], {},          {}};
    if (power_flag != 0) std::copy_n(sc[i][j], 4, p.s_series);
    if (kappa_flag != 0) std::copy_n(kc[i][j], 4, p.kappa_series);
    return p;
  }

  ExtraValues extra_of(int i) override { return formulas::with_fine_extra(atom->edpd_temp[i], atom->edpd_cv[i]); }
  void take_aux_output(int i, const Vec3& sums) override { atom->edpd_flux[i] += sums[0]; }
};

}  // namespace

extern "C" void mdaccel_register_DPD_MESO(void* handle) {
  auto* lmp = static_cast<LAMMPS*>(handle);
  add_pair<ManyBody>(lmp, "mdpd");
  add_pair<WithEnergy>(lmp, "edpd");
}

}  // namespace mdaccel::lammps
