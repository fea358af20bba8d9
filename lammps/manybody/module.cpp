// The styles whose base classes are in LAMMPS's MANYBODY package.
#include "lammps/core/bind/registry.h"
#include "lammps/manybody/many_body_styles.h"
#include "lammps/manybody/pair_eam_gpu.h"
#include "pair_eam_alloy.h"
#include "pair_eam_fs.h"

extern "C" void mdaccel_register_MANYBODY(void* handle) {
  using namespace mdaccel::lammps;
  auto* lmp = static_cast<LAMMPS*>(handle);
  add_pair<PairEamGpu<LAMMPS_NS::PairEAM>>(lmp, "eam");
  add_pair<PairEamGpu<LAMMPS_NS::PairEAMAlloy>>(lmp, "eam/alloy");
  add_pair<PairEamGpu<LAMMPS_NS::PairEAMFS>>(lmp, "eam/fs");
  add_pair<StillingerWeber>(lmp, "sw");
  add_pair<Vashishta>(lmp, "vashishta");
  add_pair<Tersoff<LAMMPS_NS::PairTersoff>>(lmp, "tersoff");
  add_pair<Tersoff<LAMMPS_NS::PairTersoffMOD>>(lmp, "tersoff/mod");
  add_pair<Tersoff<LAMMPS_NS::PairTersoffZBL>>(lmp, "tersoff/zbl");
}
