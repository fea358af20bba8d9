#include "compute_com.h"
#include "lammps/core/bind/sampling/sampled_compute.h"
#include "lammps/core/styles.h"
#include "lib/ops/values/sources.h"

namespace mdaccel::lammps {
namespace {

/// This is compute com, the mean of a group's unwrapped positions, weighted by mass.
class CenterOfMass : public GlobalOnDevice<LAMMPS_NS::ComputeCOM> {
 public:
  using GlobalOnDevice::GlobalOnDevice;

  Finish record(Sampler& sampler) override {
    const Reading sums = sampler.read(sampler.system().run(group_bits_of(*this), [](Task& task) {
      for (const Value& term : values::mass() * values::unwrapped_position())
        task.reduce(term, /*finds_maximum=*/false);
      task.reduce(values::mass(), /*finds_maximum=*/false);
    }));
    return [this, sums] {
      for (int axis = 0; axis < 3; ++axis) vector[axis] = sums[3] > 0 ? sums[axis] / sums[3] : 0;
    };
  }
};

}  // namespace

void add_center_of_mass(LAMMPS* lmp) { add_compute<CenterOfMass>(lmp, "com", Reach::owned_atoms); }

}  // namespace mdaccel::lammps
