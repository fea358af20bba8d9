// The styles whose base classes are in LAMMPS's CORESHELL package, and need EXTRA-PAIR too.
#include "lammps/core/bind/registry.h"
#include "lammps/core/pairs/charged_pairs.h"
#include "pair_born_coul_wolf_cs.h"

namespace mdaccel::lammps {

extern "C" void mdaccel_register_CORESHELL_EXTRA_PAIR(void* handle) {
  auto* lmp = static_cast<LAMMPS*>(handle);
  add_pair<PlusWolf<BornHalf<LAMMPS_NS::PairBornCoulWolfCS, Ions::core_shell>>>(lmp, "born/coul/wolf/cs");
}

}  // namespace mdaccel::lammps
