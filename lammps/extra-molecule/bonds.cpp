// These are the bond styles of LAMMPS's EXTRA-MOLECULE package.
#include "bond_fene_nm.h"
#include "bond_gaussian.h"
#include "bond_harmonic_restrain.h"
#include "bond_harmonic_shift.h"
#include "bond_harmonic_shift_cut.h"
#include "bond_nonlinear.h"
#include "fix_store_atom.h"
#include "lammps/extra-molecule/styles.h"
#include "potentials/bonded/tables.h"

namespace mdaccel::lammps {
namespace {

struct BondFeneNm : PlainBonded<BondFeneNm, LAMMPS_NS::BondFENENM> {
  using PlainBonded::PlainBonded;
  FeneNmBond parameters(int t) const { return {k[t], r0[t], epsilon[t], sigma[t], nn[t], mm[t]}; }
};

struct BondGaussian : PlainBonded<BondGaussian, LAMMPS_NS::BondGaussian> {
  using PlainBonded::PlainBonded;
  GaussianBond parameters(int t) {
    return {force->boltz * bond_temperature[t], append_peaks(table, nterms[t], alpha[t], r0[t], width[t]),
            1.0 * nterms[t]};
  }
};

struct BondShift : PlainBonded<BondShift, LAMMPS_NS::BondHarmonicShift> {
  using PlainBonded::PlainBonded;
  ShiftedBond parameters(int t) const { return {k[t], r0[t], r1[t], 0}; }
};

struct BondShiftCut : PlainBonded<BondShiftCut, LAMMPS_NS::BondHarmonicShiftCut> {
  using PlainBonded::PlainBonded;
  ShiftedBond parameters(int t) const { return {k[t], r0[t], r1[t], 1}; }
};

struct BondNonlinear : PlainBonded<BondNonlinear, LAMMPS_NS::BondNonlinear> {
  using PlainBonded::PlainBonded;
  NonlinearBond parameters(int t) const { return {epsilon[t], r0[t], lamda[t]}; }
};

// Binds bond_style harmonic/restrain. Every device gets the first positions of all atoms, by ID.
class BondRestrain : public BondedOnDevice<LAMMPS_NS::BondHarmonicRestrain> {
 public:
  using BondedOnDevice::BondedOnDevice;

  void init_style() override {
    BondedOnDevice::init_style();
    bigint highest = atom->nlocal > 0 ? *std::max_element(atom->tag, atom->tag + atom->nlocal) : 0;
    MPI_Allreduce(MPI_IN_PLACE, &highest, 1, MPI_LMP_BIGINT, MPI_MAX, world);
    keep_on_host_if(highest > highest_id, "a restrained bond beside atom IDs above 100 million");
    first_positions_.assign(highest > highest_id ? 0 : 3 * highest, 0);
    for (int i = 0; i < atom->nlocal && highest <= highest_id; ++i)
      std::copy_n(initial->astore[i], 3, first_positions_.begin() + 3 * static_cast<bigint>(atom->tag[i] - 1));
    MPI_Allreduce(MPI_IN_PLACE, first_positions_.data(), static_cast<int>(first_positions_.size()), MPI_DOUBLE, MPI_SUM,
                  world);
  }

 private:
  using bigint = LAMMPS_NS::bigint;
  // Their table then takes 2.4 GB.
  static constexpr bigint highest_id = 100'000'000;

  BondedPotential potential() override {
    return BondedPotential(of_each_type([&](int t) { return RestrainedBond{k[t]}; }), first_positions_);
  }

  std::vector<double> first_positions_;
};

}  // namespace

void add_extra_bonds(LAMMPS* lmp) {
  add_bonded<BondFeneNm>(lmp, "fene/nm");
  add_bonded<BondGaussian>(lmp, "gaussian");
  add_bonded<BondRestrain>(lmp, "harmonic/restrain");
  add_bonded<BondShift>(lmp, "harmonic/shift");
  add_bonded<BondShiftCut>(lmp, "harmonic/shift/cut");
  add_bonded<BondNonlinear>(lmp, "nonlinear");
}

}  // namespace mdaccel::lammps
