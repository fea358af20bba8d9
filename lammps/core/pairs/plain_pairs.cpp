// The pair styles of LAMMPS's core, each of which is a function of distance and charges alone.
#include "lammps/core/pairs/charged_pairs.h"
#include "lammps/core/styles.h"
#include "pair_born.h"
#include "pair_buck.h"
#include "pair_buck_coul_cut.h"
#include "pair_coul_debye.h"
#include "pair_coul_dsf.h"
#include "pair_coul_wolf.h"
#include "pair_lj_cut.h"
#include "pair_lj_cut_coul_cut.h"
#include "pair_lj_expand.h"
#include "pair_morse.h"
#include "pair_soft.h"
#include "pair_table.h"
#include "pair_yukawa.h"
#include "pair_zbl.h"
#include "pair_zbl_const.h"
#include "potentials/pair/lj/lj_expand.cl"
#include "potentials/pair/morse.cl"
#include "potentials/pair/soft.cl"
#include "potentials/pair/table.h"
#include "potentials/pair/yukawa.cl"
#include "potentials/pair/zbl.h"

namespace mdaccel::lammps {
namespace {

// Binds pair_style lj/cut, through the public API's potential.
struct LjCut : OnDevice<LAMMPS_NS::PairLJCut> {
  using OnDevice::OnDevice;
  LoopReads loop_reads() const override { return LoopReads::derived_numbers; }

  Potential potential(const PairSlot& slot) override {
    return lennard_jones(symmetric_matrix(slot, [&](int i, int j) {
      return LennardJonesPair{epsilon[i][j], sigma[i][j], cut[i][j], offset[i][j]};
    }));
  }
};

struct Buckingham : PlainPair<Buckingham, LAMMPS_NS::PairBuck> {
  using PlainPair::PlainPair;
  formulas::Buckingham parameters(int i, int j) const {
    return {cut[i][j], a[i][j], rhoinv[i][j], c[i][j], offset[i][j]};
  }
};

struct Born : PlainPair<Born, LAMMPS_NS::PairBorn> {
  using PlainPair::PlainPair;
  formulas::Born parameters(int i, int j) const {
    return {cut[i][j], a[i][j], rhoinv[i][j], sigma[i][j], c[i][j], d[i][j], offset[i][j], 0, 0};
  }
};

struct LjExpand : PlainPair<LjExpand, LAMMPS_NS::PairLJExpand> {
  using PlainPair::PlainPair;
  formulas::LjExpand parameters(int i, int j) const {
    return {cut[i][j] + shift[i][j], epsilon[i][j], sigma[i][j], shift[i][j], offset[i][j]};
  }
};

struct Yukawa : PlainPair<Yukawa, LAMMPS_NS::PairYukawa> {
  using PlainPair::PlainPair;
  LoopReads loop_reads() const override { return LoopReads::coefficients; }
  formulas::Yukawa parameters(int i, int j) const { return {cut[i][j], a[i][j], kappa, offset[i][j]}; }
};

struct CoulCut : CoulombHalf<EmptyHalf<LAMMPS_NS::PairCoulCut>, ScreenedCoulomb> {
  using CoulombHalf::CoulombHalf;
  ScreenedCoulomb coulomb(int i, int j) const override { return {cut[i][j], scale[i][j], 0}; }
};

struct CoulDebye : CoulombHalf<EmptyHalf<LAMMPS_NS::PairCoulDebye>, ScreenedCoulomb> {
  using CoulombHalf::CoulombHalf;
  ScreenedCoulomb coulomb(int i, int j) const override { return {cut[i][j], scale[i][j], kappa}; }
};

struct Morse : PlainPair<Morse, LAMMPS_NS::PairMorse> {
  using PlainPair::PlainPair;
  formulas::Morse parameters(int i, int j) const { return {cut[i][j], d0[i][j], alpha[i][j], r0[i][j], offset[i][j]}; }
};

struct Soft : PlainPair<Soft, LAMMPS_NS::PairSoft> {
  using PlainPair::PlainPair;
  LoopReads loop_reads() const override { return LoopReads::coefficients; }
  formulas::Soft parameters(int i, int j) const {
    return {cut[i][j], prefactor[i][j], cut[i][j] > 0 ? 1 / cut[i][j] : 0};
  }
};

// Binds pair_style zbl, with the CPU style's screening constants and switch. Like that style, it ignores special bonds.
struct Zbl : PlainPair<Zbl, LAMMPS_NS::PairZBL> {
  using PlainPair::PlainPair;

  bool weighs_special_bonds() const override { return false; }

  ZblPair parameters(int i, int j) const {
    using namespace LAMMPS_NS::PairZBLConstants;
    const double charges = zze[i][j];
    const ZblScreening nuclei{{c1 * charges, c2 * charges, c3 * charges, c4 * charges},
                              {d1a[i][j], d2a[i][j], d3a[i][j], d4a[i][j]}};
    return {cut_global, cut_inner, sw3[i][j], sw4[i][j], sw5[i][j], nuclei};
  }
};

// Binds pair_style table, by converting the CPU style's lookup, linear, spline or bitmap tables to cubics.
class Tables : public OnDevice<LAMMPS_NS::PairTable> {
 public:
  using OnDevice::OnDevice;
  LoopReads loop_reads() const override { return LoopReads::coefficients; }

  Potential potential(const PairSlot& slot) override {
    std::vector<mdaccel::PairTable> converted(ntables);
    std::transform(tables, tables + ntables, converted.begin(), [&](const Table& table) { return convert(table); });
    return tabulated(symmetric_matrix(slot,
                                      [&](int i, int j) {
                                        return TabulatedPair{tables[tabindex[i][j]].cut, tabindex[i][j]};
                                      }),
                     std::move(converted));
  }

 private:
  int intervals() const { return tabstyle == BITMAP ? 1 << tablength : tablength - 1; }

  // Returns a cubic for each interval. Each kind of table has either differences or second derivatives beside its
  // values, or neither.
  Spline cubics(const double* values, const double* differences, const double* curvatures, double step) const {
    Spline spline;
    for (int k = 0; k < intervals(); ++k) {
      if (tabstyle == SPLINE) {
        spline.push_back(cubic_from_curvatures(values[k], values[k + 1], step * step * curvatures[k],
                                               step * step * curvatures[k + 1]));
      } else {
        spline.push_back({values[k], tabstyle == LOOKUP ? 0 : differences[k], 0, 0});
      }
    }
    return spline;
  }

  mdaccel::PairTable convert(const Table& table) const {
    mdaccel::PairTable result;
    result.inner_squared = table.innersq;
    result.step = table.delta;
    result.energy = cubics(table.e, table.de, table.e2, table.delta);
    result.force_over_r = cubics(table.f, table.df, table.f2, table.delta);
    if (tabstyle == BITMAP) {
      result.bit_mask = table.nmask;
      result.bit_shift = table.nshiftbits;
      result.starts.assign(table.rsq, table.rsq + intervals());
      result.inverse_widths.assign(table.drsq, table.drsq + intervals());
    }
    return result;
  }
};

}  // namespace

void add_plain_pairs(LAMMPS* lmp) {
  add_pair<LjCut>(lmp, "lj/cut");
  add_pair<Buckingham>(lmp, "buck");
  add_pair<CoulCut>(lmp, "coul/cut");
  add_pair<CoulDebye>(lmp, "coul/debye");
  add_pair<PlusShiftedForce<EmptyHalf<LAMMPS_NS::PairCoulDSF>>>(lmp, "coul/dsf");
  add_pair<PlusWolf<EmptyHalf<LAMMPS_NS::PairCoulWolf>>>(lmp, "coul/wolf");
  add_pair<PlusCutCoulomb<LennardJonesHalf<LAMMPS_NS::PairLJCutCoulCut>>>(lmp, "lj/cut/coul/cut");
  add_pair<PlusCutCoulomb<BuckinghamHalf<LAMMPS_NS::PairBuckCoulCut>>>(lmp, "buck/coul/cut");
  add_pair<Born>(lmp, "born");
  add_pair<LjExpand>(lmp, "lj/expand");
  add_pair<Yukawa>(lmp, "yukawa");
  add_pair<Morse>(lmp, "morse");
  add_pair<Soft>(lmp, "soft");
  add_pair<Zbl>(lmp, "zbl");
  add_pair<Tables>(lmp, "table");
}

}  // namespace mdaccel::lammps
