// These are compute pair, bond, angle, dihedral and improper.
#include "compute_angle.h"
#include "compute_bond.h"
#include "compute_dihedral.h"
#include "compute_improper.h"
#include "compute_pair.h"
#include "lammps/core/bind/sampling/sampled_compute.h"
#include "lammps/core/styles.h"

namespace mdaccel::lammps {
namespace {

/// The CPU style reads no atoms, but only the totals that each force style gets whenever the host catches up.
template <typename CpuStyle>
struct StyleEnergy : ComputeWithArguments<CpuStyle>, SampledCompute {
  using ComputeWithArguments<CpuStyle>::ComputeWithArguments;

  bool needs_doubles() const override { return false; }
};

}  // namespace

void add_style_energies(LAMMPS* lmp) {
  add_compute<StyleEnergy<LAMMPS_NS::ComputePair>>(lmp, "pair");
  add_compute<StyleEnergy<LAMMPS_NS::ComputeBond>>(lmp, "bond");
  add_compute<StyleEnergy<LAMMPS_NS::ComputeAngle>>(lmp, "angle");
  add_compute<StyleEnergy<LAMMPS_NS::ComputeDihedral>>(lmp, "dihedral");
  add_compute<StyleEnergy<LAMMPS_NS::ComputeImproper>>(lmp, "improper");
}

}  // namespace mdaccel::lammps
