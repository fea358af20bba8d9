// This is the core module, which registers the styles whose base classes every LAMMPS has.
#include "lammps/core/bind/fix_gpu.h"
#include "lammps/core/host/region_arguments.h"
#include "lammps/core/run/minimizers.h"
#include "lammps/core/run/verlet_gpu.h"
#include "lammps/core/styles.h"
#include "region_block.h"
#include "region_cone.h"
#include "region_cylinder.h"
#include "region_ellipsoid.h"
#include "region_intersect.h"
#include "region_plane.h"
#include "region_prism.h"
#include "region_sphere.h"
#include "region_union.h"

namespace {

template <typename CpuStyle>
void add_region(LAMMPS_NS::LAMMPS* lmp, const std::string& name) {
  using namespace mdaccel::lammps;
  region_factories(lmp).set(name + "/gpu", create_style<RegionWithArguments<CpuStyle>, LAMMPS_NS::Region>);
}

}  // namespace

// Registers the module's styles with the LAMMPS instance `handle`.
extern "C" void mdaccel_register_CORE(void* handle) {
  using namespace mdaccel::lammps;
  auto* lmp = static_cast<LAMMPS*>(handle);
  fix_factories(lmp).set("GPU", create_style<LAMMPS_NS::FixGPU, Fix>);
  integrate_factories(lmp).set(resident_run_style, create_style<VerletGpu, LAMMPS_NS::Integrate>);
#define MDACCEL_ADD_STYLES(function) function(lmp);
  MDACCEL_CORE_STYLES(MDACCEL_ADD_STYLES)
#undef MDACCEL_ADD_STYLES
  add_minimizers(lmp);
  add_region<LAMMPS_NS::RegBlock>(lmp, "block");
  add_region<LAMMPS_NS::RegCone>(lmp, "cone");
  add_region<LAMMPS_NS::RegCylinder>(lmp, "cylinder");
  add_region<LAMMPS_NS::RegEllipsoid>(lmp, "ellipsoid");
  add_region<LAMMPS_NS::RegIntersect>(lmp, "intersect");
  add_region<LAMMPS_NS::RegPlane>(lmp, "plane");
  add_region<LAMMPS_NS::RegPrism>(lmp, "prism");
  add_region<LAMMPS_NS::RegSphere>(lmp, "sphere");
  add_region<LAMMPS_NS::RegUnion>(lmp, "union");
}
