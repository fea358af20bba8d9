// The styles whose base classes are in LAMMPS's MOLECULE package.
#include "angle_charmm.h"
#include "angle_cosine.h"
#include "angle_cosine_squared.h"
#include "angle_harmonic.h"
#include "bond_fene.h"
#include "bond_fene_expand.h"
#include "bond_gromos.h"
#include "bond_harmonic.h"
#include "bond_morse.h"
#include "dihedral_harmonic.h"
#include "dihedral_multi_harmonic.h"
#include "dihedral_opls.h"
#include "improper_cvff.h"
#include "improper_harmonic.h"
#include "improper_umbrella.h"
#include "lammps/core/bind/registry.h"
#include "lammps/core/pairs/charged_pairs.h"
#include "lammps/core/pairs/tip4p.h"
#include "lammps/molecule/charmm_dihedrals.h"
#include "lammps/molecule/cmap.h"
#include "lammps/molecule/tabulated_styles.h"
#include "pair_lj_charmm_coul_charmm.h"
#include "pair_lj_charmm_coul_charmm_implicit.h"
#include "pair_lj_charmmfsw_coul_charmmfsh.h"
#include "pair_lj_cut_tip4p_cut.h"
#include "potentials/coulomb/charmm_shifted.cl"
#include "potentials/coulomb/implicit_solvent.cl"
#include "potentials/coulomb/switched.h"

namespace mdaccel::lammps {
namespace {

struct LjCharmmCoulCharmm : CoulombHalf<CharmmHalf<LAMMPS_NS::PairLJCharmmCoulCharmm>, SwitchedCoulomb> {
  using CoulombHalf::CoulombHalf;
  SwitchedCoulomb coulomb(int /*i*/, int /*j*/) const override { return {cut_coul, cut_coul_inner}; }
};

struct LjCharmmImplicit
    : CoulombHalf<CharmmHalf<LAMMPS_NS::PairLJCharmmCoulCharmmImplicit>, formulas::ImplicitSolvent> {
  using CoulombHalf::CoulombHalf;
  formulas::ImplicitSolvent coulomb(int /*i*/, int /*j*/) const override {
    return {cut_coul, cut_coul_innersq, 1 / (cut_coulsq - cut_coul_innersq)};
  }
};

struct LjCharmmfswCoulCharmmfsh : CoulombHalf<CharmmHalf<LAMMPS_NS::PairLJCharmmfswCoulCharmmfsh, LjForceSwitchPair>,
                                              formulas::CharmmShiftedCoulomb> {
  using CoulombHalf::CoulombHalf;
  formulas::CharmmShiftedCoulomb coulomb(int /*i*/, int /*j*/) const override { return {cut_coul, cut_coulinv}; }
};

struct BondHarmonic : PlainBonded<BondHarmonic, LAMMPS_NS::BondHarmonic> {
  using PlainBonded::PlainBonded;
  PolynomialBond parameters(int t) const { return {r0[t], k[t], 0, 0}; }
};

struct BondFene : PlainBonded<BondFene, LAMMPS_NS::BondFENE> {
  using PlainBonded::PlainBonded;
  FeneBond parameters(int t) const { return {k[t], r0[t], epsilon[t], sigma[t], 0}; }
};

struct BondFeneExpand : PlainBonded<BondFeneExpand, LAMMPS_NS::BondFENEExpand> {
  using PlainBonded::PlainBonded;
  FeneBond parameters(int t) const { return {k[t], r0[t], epsilon[t], sigma[t], shift[t]}; }
};

// Binds bond_style gromos, E = K (r^2 - r0^2)^2, as a polynomial in r - r0.
struct BondGromos : PlainBonded<BondGromos, LAMMPS_NS::BondGromos> {
  using PlainBonded::PlainBonded;
  PolynomialBond parameters(int t) const { return {r0[t], 4 * k[t] * r0[t] * r0[t], 4 * k[t] * r0[t], k[t]}; }
};

struct BondMorse : PlainBonded<BondMorse, LAMMPS_NS::BondMorse> {
  using PlainBonded::PlainBonded;
  MorseBond parameters(int t) const { return {d0[t], alpha[t], r0[t]}; }
};

struct AngleHarmonic : PlainBonded<AngleHarmonic, LAMMPS_NS::AngleHarmonic> {
  using PlainBonded::PlainBonded;
  HarmonicAngle parameters(int t) const { return {k[t], theta0[t], 0, 0}; }
};

struct AngleCharmm : PlainBonded<AngleCharmm, LAMMPS_NS::AngleCharmm> {
  using PlainBonded::PlainBonded;
  HarmonicAngle parameters(int t) const { return {k[t], theta0[t], k_ub[t], r_ub[t]}; }
};

// Binds angle_style cosine, E = K (1 + cos(theta)).
struct AngleCosine : PlainBonded<AngleCosine, LAMMPS_NS::AngleCosine> {
  using PlainBonded::PlainBonded;
  CosineAngle parameters(int t) const { return {k[t], k[t], 0, 0, 0, 0}; }
};

struct AngleCosineSquared : PlainBonded<AngleCosineSquared, LAMMPS_NS::AngleCosineSquared> {
  using PlainBonded::PlainBonded;
  CosineAngle parameters(int t) const { return {0, 0, k[t], std::cos(theta0[t]), 0, 0}; }
};

// Binds dihedral_style harmonic, E = K (1 + d cos(n phi)), as a Fourier series.
struct DihedralHarmonic : PlainBonded<DihedralHarmonic, LAMMPS_NS::DihedralHarmonic> {
  using PlainBonded::PlainBonded;
  FourierTorsion parameters(int t) {
    return TorsionSeries(table).add_barrier(k[t], multiplicity[t], sign[t], 0).parameters();
  }
};

// Binds dihedral_style opls, E = sum of K_n / 2 (1 - (-1)^n cos(n phi)) for n from 1 to 4, as a polynomial in cos(phi).
// The CPU style has already halved each K_n.
struct DihedralOpls : PlainBonded<DihedralOpls, LAMMPS_NS::DihedralOPLS> {
  using PlainBonded::PlainBonded;
  CosineTorsion parameters(int t) const {
    return cosine_series({k1[t] + k2[t] + k3[t] + k4[t], k1[t], -k2[t], k3[t], -k4[t]});
  }
};

struct DihedralMultiHarmonic : PlainBonded<DihedralMultiHarmonic, LAMMPS_NS::DihedralMultiHarmonic> {
  using PlainBonded::PlainBonded;
  CosineTorsion parameters(int t) const { return {{a1[t], a2[t], a3[t], a4[t], a5[t]}}; }
};

struct ImproperHarmonic : PlainBonded<ImproperHarmonic, LAMMPS_NS::ImproperHarmonic> {
  using PlainBonded::PlainBonded;
  HarmonicImproper parameters(int t) const { return {k[t], chi[t]}; }
};

// Binds improper_style cvff, E = K (1 + d cos(n phi)), as a polynomial in cos(phi).
struct ImproperCvff : PlainBonded<ImproperCvff, LAMMPS_NS::ImproperCvff> {
  using PlainBonded::PlainBonded;

  CosineTorsion parameters(int t) const {
    if (multiplicity[t] < 0 || multiplicity[t] > highest_cosine_power) {
      throw std::runtime_error(
          fmt::format("improper cvff takes multiplicities from 0 to 6, but type {} has {}", t, multiplicity[t]));
    }
    std::array<double, highest_cosine_power + 1> amplitudes{k[t]};
    amplitudes[multiplicity[t]] += sign[t] == -1 ? -k[t] : k[t];
    return cosine_series(amplitudes);
  }
};

// Binds improper_style umbrella, E = C / 2 (cos(omega) - cos(omega0))^2, or K (1 - cos(omega)) if omega0 is 0.
struct ImproperUmbrella : PlainBonded<ImproperUmbrella, LAMMPS_NS::ImproperUmbrella> {
  using PlainBonded::PlainBonded;

  FourierImproper parameters(int t) const {
    if (w0[t] == 0) return {kw[t], -kw[t], 0, 0};
    const double cosine = std::cos(w0[t]);
    return {C[t] * (cosine * cosine / 2 + 0.25), -C[t] * cosine, C[t] / 4, 0};
  }
};

}  // namespace

extern "C" void mdaccel_register_MOLECULE(void* handle) {
  auto* lmp = static_cast<LAMMPS*>(handle);
  add_pair<LjCharmmCoulCharmm>(lmp, "lj/charmm/coul/charmm");
  add_pair<LjCharmmfswCoulCharmmfsh>(lmp, "lj/charmmfsw/coul/charmmfsh");
  add_pair<LjCharmmImplicit>(lmp, "lj/charmm/coul/charmm/implicit");
  add_pair<LjCutTip4p<LAMMPS_NS::PairLJCutTIP4PCut, ScreenedCoulomb>>(lmp, "lj/cut/tip4p/cut");
  add_fix<Cmap>(lmp, "cmap");
  add_bonded<BondHarmonic>(lmp, "harmonic");
  add_bonded<BondFene>(lmp, "fene");
  add_bonded<BondFeneExpand>(lmp, "fene/expand");
  add_bonded<BondGromos>(lmp, "gromos");
  add_bonded<BondMorse>(lmp, "morse");
  add_bonded<BondTable>(lmp, "table");
  add_bonded<AngleHarmonic>(lmp, "harmonic");
  add_bonded<AngleCharmm>(lmp, "charmm");
  add_bonded<AngleCosine>(lmp, "cosine");
  add_bonded<AngleCosineSquared>(lmp, "cosine/squared");
  add_bonded<AngleTable>(lmp, "table");
  add_bonded<DihedralHarmonic>(lmp, "harmonic");
  add_bonded<DihedralOpls>(lmp, "opls");
  add_bonded<DihedralMultiHarmonic>(lmp, "multi/harmonic");
  add_bonded<CharmmDihedral<LAMMPS_NS::DihedralCharmm>>(lmp, "charmm");
  add_bonded<CharmmDihedral<LAMMPS_NS::DihedralCharmmfsw>>(lmp, "charmmfsw");
  add_bonded<DihedralTable>(lmp, "table");
  add_bonded<ImproperHarmonic>(lmp, "harmonic");
  add_bonded<ImproperCvff>(lmp, "cvff");
  add_bonded<ImproperUmbrella>(lmp, "umbrella");
}

}  // namespace mdaccel::lammps
