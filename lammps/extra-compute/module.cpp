// The styles whose base classes are in LAMMPS's EXTRA-COMPUTE package.
#include "lammps/core/bind/registry.h"
#include "lammps/extra-compute/adf.h"
#include "lammps/extra-compute/gyration_shape_chunk.h"
#include "lammps/extra-compute/momentum.h"

namespace mdaccel::lammps {

extern "C" void mdaccel_register_EXTRA_COMPUTE(void* handle) {
  auto* lmp = static_cast<LAMMPS*>(handle);
  add_compute<Adf>(lmp, "adf");
  add_compute<ChunkShape>(lmp, "gyration/shape/chunk");
  add_compute<GroupMomentum>(lmp, "momentum", Reach::owned_atoms);
}

}  // namespace mdaccel::lammps
