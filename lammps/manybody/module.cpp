// The styles whose base classes are in LAMMPS's MANYBODY package.
#include "lammps/manybody/styles.h"

extern "C" void mdaccel_register_MANYBODY(void* handle) {
  using namespace mdaccel::lammps;
  auto* lmp = static_cast<LAMMPS*>(handle);
  add_embedded_atom_styles(lmp);
  add_rebo_styles(lmp);
  add_three_body_styles(lmp);
}
