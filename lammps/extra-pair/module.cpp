// The styles whose base classes are in LAMMPS's EXTRA-PAIR package.
#include "lammps/core/bind/registry.h"
#include "lammps/core/pairs/charged_pairs.h"
#include "pair_beck.h"
#include "pair_born_coul_dsf.h"
#include "pair_born_coul_wolf.h"
#include "pair_cosine_squared.h"
#include "pair_coul_slater_long.h"
#include "pair_gauss.h"
#include "pair_lj96_cut.h"
#include "pair_lj_cubic.h"
#include "pair_lj_cubic_const.h"
#include "pair_lj_cut_coul_debye.h"
#include "pair_lj_cut_coul_dsf.h"
#include "pair_lj_expand_coul_long.h"
#include "pair_lj_gromacs.h"
#include "pair_lj_gromacs_coul_gromacs.h"
#include "pair_lj_smooth.h"
#include "pair_lj_smooth_linear.h"
#include "pair_mie_cut.h"
#include "pair_nm_cut.h"
#include "pair_ufm.h"
#include "potentials/coulomb/slater.cl"
#include "potentials/coulomb/tapered.cl"
#include "potentials/pair/beck.cl"
#include "potentials/pair/cosine_squared.cl"
#include "potentials/pair/gauss.cl"
#include "potentials/pair/lj/lj_expand.cl"
#include "potentials/pair/lj/lj_powers.cl"
#include "potentials/pair/lj/lj_smooth_linear.cl"
#include "potentials/pair/lj/lj_tapered.cl"
#include "potentials/pair/lj/mie.cl"
#include "potentials/pair/uhlenbeck_ford.cl"

namespace mdaccel::lammps {
namespace {

struct Beck : PlainPair<Beck, LAMMPS_NS::PairBeck> {
  using PlainPair::PlainPair;
  LoopReads loop_reads() const override { return LoopReads::coefficients; }
  formulas::Beck parameters(int i, int j) const {
    return {cut[i][j], AA[i][j], BB[i][j], aa[i][j], alpha[i][j], beta[i][j]};
  }
};

struct Lj96 : PlainPair<Lj96, LAMMPS_NS::PairLJ96Cut> {
  using PlainPair::PlainPair;
  LoopReads loop_reads() const override { return LoopReads::derived_numbers; }
  formulas::LjPowers parameters(int i, int j) const {
    return {cut[i][j], 4 * epsilon[i][j], sigma[i][j], 9, 6, offset[i][j]};
  }
};

struct Mie : PlainPair<Mie, LAMMPS_NS::PairMIECut> {
  using PlainPair::PlainPair;
  formulas::Mie parameters(int i, int j) const {
    return {cut[i][j], Cmie[i][j] * epsilon[i][j], sigma[i][j], gamR[i][j], gamA[i][j], offset[i][j]};
  }
};

// Binds pair_style nm/cut, E = E0 / (n - m) (m (r0 / r)^n - n (r0 / r)^m), which is Mie's potential with its minimum at
// r0.
struct NmCut : PlainPair<NmCut, LAMMPS_NS::PairNMCut> {
  using PlainPair::PlainPair;

  formulas::Mie parameters(int i, int j) const {
    const double n = nn[i][j], m = mm[i][j];
    const double sigma_over_r0 = std::pow(m / n, 1 / (n - m));
    return {cut[i][j], e0nm[i][j] * m / std::pow(sigma_over_r0, n), sigma_over_r0 * r0[i][j], n, m, offset[i][j]};
  }

  bool device_can_run() const override {
    for (int i = 1; allocated != 0 && i <= atom->ntypes; ++i) {
      for (int j = i; j <= atom->ntypes; ++j) {
        if (setflag[i][j] != 0 && nn[i][j] * mm[i][j] <= 0) return false;
      }
    }
    return true;
  }
};

struct CosineSquared : PlainPair<CosineSquared, LAMMPS_NS::PairCosineSquared> {
  using PlainPair::PlainPair;

  formulas::CosineSquared parameters(int i, int j) const {
    const bool has_well = w[i][j] > 0;
    return {cut[i][j], has_well ? epsilon[i][j] : 0, wcaflag[i][j] != 0 ? epsilon[i][j] : 0, sigma[i][j],
            has_well ? 1 / w[i][j] : 0};
  }
};

struct LjSmoothLinear : PlainPair<LjSmoothLinear, LAMMPS_NS::PairLJSmoothLinear> {
  using PlainPair::PlainPair;

  formulas::LjSmoothLinear parameters(int i, int j) const {
    return {cut[i][j], epsilon[i][j], sigma[i][j], ljcut[i][j] + cut[i][j] * dljcut[i][j], dljcut[i][j]};
  }

  // A pair without weight still has its energy, if LAMMPS lists it for the sake of its charges.
  void revise_list_rules(ListRules& rules, const PairSlot& /*slot*/) override {
    for (int level = 0; level < 3; ++level) rules.special.at(level).is_listed = neighbor->special_flag[level + 1] != 0;
  }

  // A later release may weigh the energy too.
  bool device_can_run() const override { return lmp->num_ver <= 20260704 || atom->molecular == 0; }
};

// Binds pair_style ufm. The CPU style keeps epsilon in uf3, and 1 / sigma^2 in uf2.
struct Ufm : PlainPair<Ufm, LAMMPS_NS::PairUFM> {
  using PlainPair::PlainPair;
  formulas::UhlenbeckFord parameters(int i, int j) const {
    return {cut[i][j], uf3[i][j], uf2[i][j], scale[i][j], offset[i][j]};
  }
};

// Binds pair_style lj/gromacs, whose switch adds a constant everywhere, and terms in t^3 and t^4 beyond the inner
// cutoff.
struct LjGromacs : PlainPair<LjGromacs, LAMMPS_NS::PairLJGromacs> {
  using PlainPair::PlainPair;
  formulas::LjTapered parameters(int i, int j) const {
    return {cut[i][j], epsilon[i][j], sigma[i][j], -ljsw5[i][j], cut_inner_sq[i][j], 1, 0, 0,
            0,         ljsw3[i][j],   ljsw4[i][j]};
  }
};

struct GromacsHalf : OnDevice<LAMMPS_NS::PairLJGromacsCoulGromacs> {
  using OnDevice::OnDevice;
  formulas::LjTapered dispersion(int i, int j) const {
    return {cut_lj, epsilon[i][j], sigma[i][j], -ljsw5[i][j], cut_lj_innersq, 1, 0, 0, 0, ljsw3[i][j], ljsw4[i][j]};
  }
};

struct LjGromacsCoulGromacs : CoulombHalf<GromacsHalf, formulas::TaperedCoulomb> {
  using CoulombHalf::CoulombHalf;
  formulas::TaperedCoulomb coulomb(int /*i*/, int /*j*/) const override {
    return {cut_coul, cut_coul_inner, coulsw5, coulsw3, coulsw4};
  }
};

// Binds pair_style lj/smooth. The CPU style has the force beyond the inner cutoff as a cubic, which is integrated here.
struct LjSmooth : PlainPair<LjSmooth, LAMMPS_NS::PairLJSmooth> {
  using PlainPair::PlainPair;
  formulas::LjTapered parameters(int i, int j) const {
    return {cut[i][j],   epsilon[i][j], sigma[i][j],      offset[i][j],     cut_inner_sq[i][j], 0,
            ljsw0[i][j], -ljsw1[i][j],  -ljsw2[i][j] / 2, -ljsw3[i][j] / 3, -ljsw4[i][j] / 4};
  }
};

// Binds pair_style lj/cubic, in which a cubic takes over at the Lennard-Jones potential's inflection point.
struct LjCubic : PlainPair<LjCubic, LAMMPS_NS::PairLJCubic> {
  using PlainPair::PlainPair;

  formulas::LjTapered parameters(int i, int j) const {
    using namespace LAMMPS_NS::PairLJCubicConstants;
    const double depth = epsilon[i][j], r_min = RT6TWO * sigma[i][j];
    return {cut[i][j],
            depth,
            sigma[i][j],
            0,
            cut_inner_sq[i][j],
            0,
            depth * PHIS,
            depth * DPHIDS / r_min,
            0,
            -depth * A3 / 6 / std::pow(r_min, 3),
            0};
  }
};

// Binds pair_style gauss, which stays on the host beside a compute pair.
struct Gauss : PlainPair<Gauss, LAMMPS_NS::PairGauss> {
  using PlainPair::PlainPair;
  LoopReads loop_reads() const override { return LoopReads::coefficients; }
  formulas::Gauss parameters(int i, int j) const { return {cut[i][j], a[i][j], b[i][j], offset[i][j]}; }

  // Only the CPU style counts the occupied wells for compute pair.
  bool device_can_run() const override {
    return !any_compute(lmp, [](const Compute& compute) { return plain_name(compute.style) == "pair"; });
  }
};

struct LjExpandHalf : OnDevice<LAMMPS_NS::PairLJExpandCoulLong> {
  using OnDevice::OnDevice;
  formulas::LjExpand dispersion(int i, int j) const {
    return {cut_lj[i][j] + shift[i][j], epsilon[i][j], sigma[i][j], shift[i][j], offset[i][j]};
  }
};

struct LjCutCoulDebye : CoulombHalf<LennardJonesHalf<LAMMPS_NS::PairLJCutCoulDebye>, ScreenedCoulomb> {
  using CoulombHalf::CoulombHalf;
  ScreenedCoulomb coulomb(int i, int j) const override { return {cut_coul[i][j], 1, kappa}; }
};

// Binds pair_style born/coul/dsf, which has the exact erfc where the other dsf styles have a fit.
struct BornCoulDsf : CoulombHalf<BornHalf<LAMMPS_NS::PairBornCoulDSF>, formulas::WolfCoulomb> {
  using CoulombHalf::CoulombHalf;
  formulas::WolfCoulomb coulomb(int /*i*/, int /*j*/) const override {
    return {cut_coul, alpha, e_shift, -f_shift, -f_shift, 0};
  }
};

struct CoulSlater : CoulombHalf<EmptyHalf<LAMMPS_NS::PairCoulSlaterLong>, formulas::SlaterCoulomb> {
  using CoulombHalf::CoulombHalf;
  formulas::SlaterCoulomb coulomb(int i, int j) const override { return {cut_coul, scale[i][j], g_ewald, 1 / lamda}; }
};

}  // namespace

extern "C" void mdaccel_register_EXTRA_PAIR(void* handle) {
  auto* lmp = static_cast<LAMMPS*>(handle);
  add_pair<Beck>(lmp, "beck");
  add_pair<BornCoulDsf>(lmp, "born/coul/dsf");
  add_pair<PlusWolf<BornHalf<LAMMPS_NS::PairBornCoulWolf>>>(lmp, "born/coul/wolf");
  add_pair<CosineSquared>(lmp, "cosine/squared");
  add_pair<CoulSlater>(lmp, "coul/slater/long");
  add_pair<Gauss>(lmp, "gauss");
  add_pair<LjCubic>(lmp, "lj/cubic");
  add_pair<LjCutCoulDebye>(lmp, "lj/cut/coul/debye");
  add_pair<PlusShiftedForce<LennardJonesHalf<LAMMPS_NS::PairLJCutCoulDSF>>>(lmp, "lj/cut/coul/dsf");
  add_pair<PlusEwald<LjExpandHalf>>(lmp, "lj/expand/coul/long");
  add_pair<LjGromacs>(lmp, "lj/gromacs");
  add_pair<LjGromacsCoulGromacs>(lmp, "lj/gromacs/coul/gromacs");
  add_pair<LjSmooth>(lmp, "lj/smooth");
  for (const char* name : {"lj/smooth/linear", "lj/sf"}) add_pair<LjSmoothLinear>(lmp, name);
  add_pair<Lj96>(lmp, "lj96/cut");
  add_pair<Mie>(lmp, "mie/cut");
  add_pair<NmCut>(lmp, "nm/cut");
  add_pair<Ufm>(lmp, "ufm");
}

}  // namespace mdaccel::lammps
