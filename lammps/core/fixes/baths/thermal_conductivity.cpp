#include "fix_thermal_conductivity.h"
#include "lammps/core/fixes/baths/swapping_fix.h"
#include "lammps/core/styles.h"

namespace mdaccel::lammps {
namespace {

/// This is fix thermal/conductivity, whose output is the kinetic energy that has left the lowest slab.
class ThermalConductivity : public SwappingFix<LAMMPS_NS::FixThermalConductivity> {
 public:
  using SwappingFix::SwappingFix;

 private:
  VelocitySwaps::Settings settings() const override { return slabs_from(1); }
  double unit() const override { return force->mvv2e; }
};

}  // namespace

void add_thermal_conductivity(LAMMPS* lmp) { add_fix<ThermalConductivity>(lmp, "thermal/conductivity"); }

}  // namespace mdaccel::lammps
