// The styles whose base classes are in LAMMPS's ML-SNAP package.
#include "lammps/core/bind/registry.h"
#include "lammps/core/pairs/bispectrum_pair.h"
#include "pair_snap.h"

namespace mdaccel::lammps {
namespace {

/// Binds pair_style snap.
class PairSnapGpu : public BispectrumPair<LAMMPS_NS::PairSNAP> {
 public:
  using BispectrumPair::BispectrumPair;

 private:
  friend SnapSettings<PairSnapGpu>;

  SnapDescriptor read_descriptor() const override {
    SnapDescriptor descriptor = SnapSettings<PairSnapGpu>::of(*this);
    descriptor.least_distance = 1e-10;
    return descriptor;
  }

  SharedSnapModel read_model() const override {
    return (quadraticflag != 0 ? quadratic_snap : linear_snap)(read_descriptor(), coeffelem);
  }

  double scale_of(int type) const override { return scale[type][type]; }
};

}  // namespace

extern "C" void mdaccel_register_ML_SNAP(void* handle) { add_pair<PairSnapGpu>(static_cast<LAMMPS*>(handle), "snap"); }

}  // namespace mdaccel::lammps
