// These are the styles of the embedded-atom method.
#include "lammps/manybody/pair_adp_gpu.h"
#include "lammps/manybody/pair_eam_gpu.h"
#include "lammps/manybody/styles.h"
#include "pair_eam_alloy.h"
#include "pair_eam_fs.h"

namespace mdaccel::lammps {

void add_embedded_atom_styles(LAMMPS* lmp) {
  add_pair<PairEamGpu<LAMMPS_NS::PairEAM>>(lmp, "eam");
  add_pair<PairEamGpu<LAMMPS_NS::PairEAMAlloy>>(lmp, "eam/alloy");
  add_pair<PairEamGpu<LAMMPS_NS::PairEAMFS>>(lmp, "eam/fs");
  add_pair<PairEamGpu<LAMMPS_NS::PairEAMHE>>(lmp, "eam/he");
  add_pair<PairAdpGpu>(lmp, "adp");
}

}  // namespace mdaccel::lammps
