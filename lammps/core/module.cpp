// This is the core module, which registers the styles whose base classes every LAMMPS has.
#include "lammps/core/bind/fix_gpu.h"
#include "lammps/core/host/region_arguments.h"
#include "lammps/core/run/minimizers.h"
#include "lammps/core/run/verlet_gpu.h"
#include "lammps/core/styles.h"
#include "library.h"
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

// Checks that LAMMPS's members lie where the headers put them. Its version number cannot show that: it leaves out
// "Update N", which can move members.
bool has_expected_layout(LAMMPS_NS::LAMMPS* lmp) {
  const auto finds = [lmp](const char* name, const void* member) { return lammps_extract_global(lmp, name) == member; };
  return finds("dt", &lmp->update->dt) && finds("ntimestep", &lmp->update->ntimestep) &&
         finds("nghost", &lmp->atom->nghost) && finds("q_flag", &lmp->atom->q_flag) &&
         finds("boxlo", lmp->domain->boxlo) && finds("qqrd2e", &lmp->force->qqrd2e);
}

template <typename CpuStyle>
void add_region(LAMMPS_NS::LAMMPS* lmp, const std::string& name) {
  using namespace mdaccel::lammps;
  (*lmp->domain->region_map)[name + "/gpu"] = create_style<RegionWithArguments<CpuStyle>, LAMMPS_NS::Region>;
}

}  // namespace

// Registers the module's styles with the LAMMPS instance `handle`. Returns null, or the reason why it cannot.
extern "C" const char* mdaccel_register_CORE(void* handle) {
  using namespace mdaccel::lammps;
  auto* lmp = static_cast<LAMMPS*>(handle);
  if (!has_expected_layout(lmp)) return "its classes differ from the headers that mdaccel was built with";
  (*lmp->modify->fix_map)["GPU"] = create_style<LAMMPS_NS::FixGPU, Fix>;
  (*lmp->update->integrate_map)[resident_run_style] = create_style<VerletGpu, LAMMPS_NS::Integrate>;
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
  return nullptr;
}
