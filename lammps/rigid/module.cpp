// The styles whose base classes are in LAMMPS's RIGID package.
#include "lammps/core/bind/registry.h"
#include "lammps/rigid/bodies/styles.h"
#include "lammps/rigid/ehex.h"
#include "lammps/rigid/shake.h"

namespace mdaccel::lammps {

extern "C" void mdaccel_register_RIGID(void* handle) {
  auto* lmp = static_cast<LAMMPS*>(handle);
  add_fix<Shake>(lmp, "shake");
  add_fix<Rattle>(lmp, "rattle");
  declare_fix_trait(lmp, "rattle", FixTrait::depends_on_subdomains);
  add_fix<Ehex>(lmp, "ehex");
  add_rigid_bodies(lmp);
}

}  // namespace mdaccel::lammps
