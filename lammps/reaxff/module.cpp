// The styles whose base classes are in LAMMPS's REAXFF package.
#include "lammps/reaxff/styles.h"

extern "C" void mdaccel_register_REAXFF(void* handle) {
  using namespace mdaccel::lammps;
  auto* lmp = static_cast<LAMMPS*>(handle);
  add_reaxff_pair(lmp);
  add_reaxff_charge_fixes(lmp);
  add_bond_readers(lmp);
}
