// The styles whose base classes are in LAMMPS's DIPOLE package.
#include "lammps/core/bind/registry.h"
#include "lammps/core/pairs/charged_pairs.h"
#include "pair_lj_cut_dipole_cut.h"
#include "pair_lj_cut_dipole_long.h"
#include "pair_lj_sf_dipole_sf.h"
#include "potentials/coulomb/dipole.cl"
#include "potentials/coulomb/dipole_shifted_force.cl"
#include "potentials/pair/lj/lj_shifted_force.cl"

namespace mdaccel::lammps {
namespace {

struct Cut : CoulombHalf<LennardJonesHalf<LAMMPS_NS::PairLJCutDipoleCut>, formulas::Dipoles> {
  using CoulombHalf::CoulombHalf;
  formulas::Dipoles coulomb(int i, int j) const override { return {cut_coul[i][j], 0}; }
};

struct Long : CoulombHalf<LennardJonesHalf<LAMMPS_NS::PairLJCutDipoleLong>, formulas::Dipoles> {
  using CoulombHalf::CoulombHalf;
  formulas::Dipoles coulomb(int /*i*/, int /*j*/) const override { return {cut_coul, g_ewald}; }
};

struct ShiftedHalf : OnDevice<LAMMPS_NS::PairLJSFDipoleSF> {
  using OnDevice::OnDevice;
  formulas::LjShiftedForce dispersion(int i, int j) const { return {cut_lj[i][j], epsilon[i][j], sigma[i][j]}; }
};

struct Shifted : CoulombHalf<ShiftedHalf, formulas::ShiftedForceDipoles> {
  using CoulombHalf::CoulombHalf;
  formulas::ShiftedForceDipoles coulomb(int i, int j) const override { return {cut_coul[i][j], scale[i][j]}; }
};

}  // namespace

extern "C" void mdaccel_register_DIPOLE(void* handle) {
  auto* lmp = static_cast<LAMMPS*>(handle);
  add_pair<Cut>(lmp, "lj/cut/dipole/cut");
  add_pair<Long>(lmp, "lj/cut/dipole/long");
  add_pair<Shifted>(lmp, "lj/sf/dipole/sf");
}

}  // namespace mdaccel::lammps
