#include "compute_ke_atom.h"
#include "lammps/core/bind/sampling/sampled_compute.h"
#include "lammps/core/styles.h"
#include "lib/ops/values/sources.h"

namespace mdaccel::lammps {
namespace {

/// This is compute ke/atom, which is m v.v / 2.
class AtomKineticEnergy : public PerAtomOnDevice<LAMMPS_NS::ComputeKEAtom> {
 public:
  using PerAtomOnDevice::PerAtomOnDevice;

  Value atom_value(Sampler& /*sampler*/, int /*column*/) override {
    const Value3 v = values::velocity();
    return force->mvv2e / 2 * values::mass() * dot(v, v);
  }

 private:
  bool needs_doubles() const override { return false; }
};

}  // namespace

void add_atom_kinetic_energy(LAMMPS* lmp) { add_compute<AtomKineticEnergy>(lmp, "ke/atom", Reach::owned_atoms); }

}  // namespace mdaccel::lammps
