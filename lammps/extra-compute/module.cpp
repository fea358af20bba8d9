// The styles whose base classes are in LAMMPS's EXTRA-COMPUTE package.
#include "lammps/core/bind/registry.h"
#include "lammps/extra-compute/adf.h"

namespace mdaccel::lammps {

extern "C" const char* mdaccel_register_EXTRA_COMPUTE(void* handle) {
  auto* lmp = static_cast<LAMMPS*>(handle);
  add_compute<Adf>(lmp, "adf");
  return nullptr;
}

}  // namespace mdaccel::lammps
