// The styles whose base classes are in LAMMPS's AMOEBA package.
#include "lammps/amoeba/pair_amoeba_gpu.h"
#include "lammps/amoeba/valence/styles.h"

namespace mdaccel::lammps {

extern "C" void mdaccel_register_AMOEBA(void* handle) {
  auto* lmp = static_cast<LAMMPS*>(handle);
  add_polarizable_pairs(lmp);
  add_valence_styles(lmp);
}

}  // namespace mdaccel::lammps
