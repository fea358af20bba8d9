// The styles whose base classes are in LAMMPS's EXTRA-MOLECULE package.
#include "lammps/extra-molecule/styles.h"

extern "C" void mdaccel_register_EXTRA_MOLECULE(void* handle) {
  using namespace mdaccel::lammps;
  auto* lmp = static_cast<LAMMPS*>(handle);
  add_extra_bonds(lmp);
  add_extra_angles(lmp);
  add_extra_dihedrals(lmp);
  add_extra_impropers(lmp);
}
