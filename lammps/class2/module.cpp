// The styles whose base classes are in LAMMPS's CLASS2 package.
#include "angle_class2.h"
#include "bond_class2.h"
#include "dihedral_class2.h"
#include "improper_class2.h"
#include "lammps/core/bind/device_bonded.h"
#include "lammps/core/bind/registry.h"
#include "lammps/core/pairs/charged_pairs.h"
#include "pair_lj_class2.h"
#include "pair_lj_class2_coul_cut.h"
#include "pair_lj_class2_coul_long.h"
#include "potentials/pair/lj/lj_class2.cl"

namespace mdaccel::lammps {
namespace {

struct LjClass2 : PlainPair<LjClass2, LAMMPS_NS::PairLJClass2> {
  using PlainPair::PlainPair;
  LoopReads loop_reads() const override { return LoopReads::derived_numbers; }
  formulas::LjClass2 parameters(int i, int j) const { return {cut[i][j], epsilon[i][j], sigma[i][j], offset[i][j]}; }
};

template <typename CpuStyle>
struct LjClass2Half : OnDevice<CpuStyle> {
  using OnDevice<CpuStyle>::OnDevice;
  LoopReads loop_reads() const override { return LoopReads::derived_numbers; }
  formulas::LjClass2 dispersion(int i, int j) const {
    return {this->cut_lj[i][j], this->epsilon[i][j], this->sigma[i][j], this->offset[i][j]};
  }
};

struct Bond : PlainBonded<Bond, LAMMPS_NS::BondClass2> {
  using PlainBonded::PlainBonded;
  PolynomialBond parameters(int t) const { return {r0[t], k2[t], k3[t], k4[t]}; }
};

struct Angle : PlainBonded<Angle, LAMMPS_NS::AngleClass2> {
  using PlainBonded::PlainBonded;
  Class2Angle parameters(int t) const {
    return {theta0[t], k2[t], k3[t], k4[t], bb_k[t], {bb_r1[t], bb_r2[t]}, {ba_k1[t], ba_k2[t]}, {ba_r1[t], ba_r2[t]}};
  }
};

// Binds dihedral_style class2, and writes each type's six series to the table in the order of class2_torsion.cl.
struct Dihedral : PlainBonded<Dihedral, LAMMPS_NS::DihedralClass2> {
  using PlainBonded::PlainBonded;

  Class2Torsion parameters(int t) {
    TorsionSeries own(table);
    int n = 0;
    for (const auto& [k, phi] : {std::pair(k1[t], phi1[t]), std::pair(k2[t], phi2[t]), std::pair(k3[t], phi3[t])}) {
      own.add_barrier(k, ++n, -std::cos(phi), -std::sin(phi));
    }
    const FourierTorsion series = own.parameters();
    TorsionSeries(table).add(1, ebt_f1_1[t]).add(2, ebt_f2_1[t]).add(3, ebt_f3_1[t]);
    TorsionSeries(table).add(1, mbt_f1[t]).add(2, mbt_f2[t]).add(3, mbt_f3[t]);
    TorsionSeries(table).add(1, ebt_f1_2[t]).add(2, ebt_f2_2[t]).add(3, ebt_f3_2[t]);
    TorsionSeries(table).add(1, at_f1_1[t]).add(2, at_f2_1[t]).add(3, at_f3_1[t]);
    TorsionSeries(table).add(1, at_f1_2[t]).add(2, at_f2_2[t]).add(3, at_f3_2[t]);
    // The CPU style leaves out a coupling this weak.
    const double bb13_k = std::abs(bb13t_k[t]) > 1e-7 ? bb13t_k[t] : 0;
    return {series.offset,
            series.first,
            {ebt_r0_1[t], mbt_r0[t], ebt_r0_2[t]},
            {at_theta0_1[t], at_theta0_2[t]},
            aat_k[t],
            {aat_theta0_1[t], aat_theta0_2[t]},
            bb13_k,
            {bb13t_r10[t], bb13t_r30[t]}};
  }
};

// Binds improper_style class2, whose angles and couplings the formula numbers by the opposite arm.
struct Improper : PlainBonded<Improper, LAMMPS_NS::ImproperClass2> {
  using PlainBonded::PlainBonded;
  Class2Improper parameters(int t) const {
    return {k0[t], chi0[t], {aa_theta0_3[t], aa_theta0_2[t], aa_theta0_1[t]}, {aa_k2[t], aa_k1[t], aa_k3[t]}};
  }
};

}  // namespace

extern "C" void mdaccel_register_CLASS2(void* handle) {
  auto* lmp = static_cast<LAMMPS*>(handle);
  add_pair<LjClass2>(lmp, "lj/class2");
  add_pair<PlusCutCoulomb<LjClass2Half<LAMMPS_NS::PairLJClass2CoulCut>>>(lmp, "lj/class2/coul/cut");
  add_pair<PlusEwald<LjClass2Half<LAMMPS_NS::PairLJClass2CoulLong>>>(lmp, "lj/class2/coul/long");
  add_bonded<Bond>(lmp, "class2");
  add_bonded<Angle>(lmp, "class2");
  add_bonded<Dihedral>(lmp, "class2");
  add_bonded<Improper>(lmp, "class2");
}

}  // namespace mdaccel::lammps
