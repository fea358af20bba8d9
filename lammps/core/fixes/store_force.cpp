#include "lib/ops/store_force.h"

#include "fix_store_force.h"
#include "lammps/core/bind/device_fix.h"
#include "lammps/core/bind/sampling/per_atom_source.h"
#include "lammps/core/styles.h"
#include "lib/ops/values/sources.h"

namespace mdaccel::lammps {
namespace {

/// This is fix store/force, whose per-atom array holds the forces as the earlier fixes have left them. It inherits its
/// set-up and the host's array.
class StoreForce : public FixOnDevice<LAMMPS_NS::FixStoreForce>, public PerAtomSource {
 public:
  using FixOnDevice::FixOnDevice;

  bool can_rehearse() const override { return true; }
  bool allows_timestep_on_device() const override { return true; }

  bool has_atom_values(const DataMaskSurvey& /*survey*/) const override { return true; }
  Value atom_value(Sampler& /*sampler*/, int column) override { return values::number_in(*stored_, 3, column); }

  void post_force(int vflag) override {
    if (!on_device()) return FixStoreForce::post_force(vflag);
    system().run(0, [&](Task& task) { ops::store_force(task, groupbit, *stored_); });
  }

 private:
  bool plan_ahead(const Placement& /*placement*/) override { return true; }

  // Without atoms, the CPU style's hook only makes room in its array.
  double* stored_on_host() {
    const Temporarily no_atoms(atom->nlocal, 0);
    FixStoreForce::post_force(0);
    return flat(array_atom);
  }

  OwnField stored_{*this, {Element::accum, 3, AtMigration::starts_over}, [this] { return stored_on_host(); }};
};

}  // namespace

void add_store_force(LAMMPS* lmp) { add_fix<StoreForce>(lmp, "store/force"); }

}  // namespace mdaccel::lammps
