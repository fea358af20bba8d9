#include "compute_heat_flux.h"
#include "lammps/core/bind/sampling/sampled_compute.h"
#include "lammps/core/styles.h"
#include "lib/ops/tallies.h"

namespace mdaccel::lammps {
namespace {

/// This is compute heat/flux. With e the energy of an atom and S its stress times volume, in energy units,
///   J V = sum of (e v - S v)
/// The vector is x, y, z of J V, and then of its convective part, the sum of e v.
class HeatFlux : public GlobalOnDevice<LAMMPS_NS::ComputeHeatFlux> {
 public:
  using GlobalOnDevice::GlobalOnDevice;

  Finish record(Sampler& sampler) override {
    const auto source = [&](int index) -> Compute& { return *modify->get_compute_by_id(words()[index]); };
    const Value kinetic = sampler.of(source(0), 0);
    const Value energy = kinetic + sampler.of(source(1), 0);
    Compute& tensor = source(2);
    std::array<Value, 9> stress;
    for (int k = 0; k < 9; ++k) stress[k] = k < tensor.size_peratom_cols ? sampler.of(tensor, k) : stress[k - 3];
    const Reading flux = sampler.read(sampler.system().run(
        group_bits_of(*this), [&](Task& task) { ops::sum_heat_flux(task, energy, stress, 1 / force->nktv2p); }));
    return [this, flux] { std::copy_n(flux.over_ranks().begin(), 6, vector); };
  }

 private:
  std::vector<std::string> atom_inputs() const override {
    return {"c_" + words()[0], "c_" + words()[1], "c_" + words()[2] + "[1]"};
  }
  bool needs_doubles() const override { return false; }
};

}  // namespace

void add_heat_flux(LAMMPS* lmp) { add_compute<HeatFlux>(lmp, "heat/flux", Reach::owned_atoms); }

}  // namespace mdaccel::lammps
