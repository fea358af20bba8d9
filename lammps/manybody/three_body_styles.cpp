// These are the styles that go through the three-body loop.
#include "lammps/manybody/many_body_styles.h"
#include "lammps/manybody/pair_meam_spline_gpu.h"
#include "lammps/manybody/styles.h"

namespace mdaccel::lammps {

void add_three_body_styles(LAMMPS* lmp) {
  add_pair<StillingerWeber>(lmp, "sw");
  add_pair<Vashishta>(lmp, "vashishta");
  add_pair<Tersoff<LAMMPS_NS::PairTersoff>>(lmp, "tersoff");
  add_pair<Tersoff<LAMMPS_NS::PairTersoffMOD>>(lmp, "tersoff/mod");
  add_pair<Tersoff<LAMMPS_NS::PairTersoffMODC>>(lmp, "tersoff/mod/c");
  add_pair<Tersoff<LAMMPS_NS::PairTersoffZBL>>(lmp, "tersoff/zbl");
  add_pair<PairMeamSplineGpu>(lmp, "meam/spline");
}

}  // namespace mdaccel::lammps
