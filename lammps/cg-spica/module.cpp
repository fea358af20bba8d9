// The styles whose base classes are in LAMMPS's CG-SPICA package.
#include "angle_spica.h"
#include "lammps/core/bind/device_bonded.h"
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

// Binds angle_style spica, which is harmonic and takes the repulsion between its ends from the pair style.
class AngleSpica : public BondedWithEnds<AngleSpica, LAMMPS_NS::AngleSPICA> {
 public:
  using BondedWithEnds::BondedWithEnds;

  void init_style() override {
    BondedWithEnds::init_style();
    keep_on_host_if(has_ends() && !modify->get_fix_by_style("^adapt").empty(), "a repulsion that fix adapt may change");
    // The CPU style leaves the repulsion out of that.
    keep_on_host_if(has_ends() && wants_centroid_stress(lmp), "centroid stress");
  }

  HarmonicAngle parameters(int t) const { return {k[t], theta0[t], 0, 0}; }

 private:
  bool has_ends() const override { return repflag != 0; }
  bool joins_ends(int /*type*/) const override { return true; }
  TallyTargets targets_of_ends() override { return own_targets(); }

  BondedPotential ends_potential() const override {
    using namespace LAMMPS_NS::LJSPICAParms;
    std::vector<double> rows;
    for (int i = 1; i <= atom->ntypes; ++i) {
      for (int j = 1; j <= atom->ntypes; ++j) {
        // In a hybrid, the pair style has set nothing for the types of other sub-styles.
        const bool is_set = lj_type[i][j] > LJ_NOT_SET && lj_type[i][j] < NUM_LJ_TYPES && rminsq[i][j] > 0;
        const int form = is_set ? lj_type[i][j] : LJ12_6;
        const double r_min = is_set ? std::sqrt(rminsq[i][j]) : 0;
        rows.insert(rows.end(), {r_min, lj3[i][j] / std::pow(r_min, lj_pow1[form]), lj_pow1[form],
                                 lj4[i][j] / std::pow(r_min, lj_pow2[form]), lj_pow2[form], emin[i][j]});
      }
    }
    return BondedPotential(std::vector<AngleEnds>(atom->nangletypes), rows);
  }
};

}  // namespace

extern "C" void mdaccel_register_CG_SPICA(void* handle) {
  auto* lmp = static_cast<LAMMPS*>(handle);
  for (const std::string name : {"lj/spica", "lj/sdk"}) {
    add_pair<Spica>(lmp, name);
    add_pair<PlusEwald<SpicaHalf>>(lmp, name + "/coul/long");
  }
  for (const char* name : {"spica", "sdk"}) add_bonded<AngleSpica>(lmp, name);
}

}  // namespace mdaccel::lammps
