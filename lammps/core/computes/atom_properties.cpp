#include "compute_property_atom.h"
#include "lammps/core/bind/sampling/sampled_compute.h"
#include "lammps/core/styles.h"

namespace mdaccel::lammps {
namespace {

/// This is compute property/atom, each of whose columns is an attribute of the atoms.
class AtomProperties : public PerAtomOnDevice<LAMMPS_NS::ComputePropertyAtom> {
 public:
  using PerAtomOnDevice::PerAtomOnDevice;

  // Outside its group these attributes are 1, whereas the sampler gives 0.
  bool can_run_on_device() const override {
    const auto defaults_to_one = [](const std::string& word) { return word == "quatw" || word.rfind("shape", 0) == 0; };
    return igroup == 0 || std::none_of(words().begin(), words().end(), defaults_to_one);
  }

  Value atom_value(Sampler& sampler, int column) override { return sampler.of(words().at(column)); }

 private:
  std::vector<std::string> atom_inputs() const override { return words(); }
  bool needs_doubles() const override { return false; }
};

}  // namespace

void add_atom_properties(LAMMPS* lmp) { add_compute<AtomProperties>(lmp, "property/atom", Reach::owned_atoms); }

}  // namespace mdaccel::lammps
