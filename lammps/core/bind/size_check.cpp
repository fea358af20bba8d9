#include "lammps/core/bind/size_check.h"

#include <cmath>

#include "lammps/core/bind/session.h"
#include "lammps/core/host/host_box.h"
#include "lib/neighbor/list_estimate.h"

namespace mdaccel::lammps {
namespace {

// Counts the atoms of each type from 0, over all ranks. A type that is excluded from its own lists has none.
std::vector<double> count_types(LAMMPS* lmp) {
  std::vector<double> own(lmp->atom->ntypes);
  for (int i = 0; i < lmp->atom->nlocal; ++i) ++own[lmp->atom->type[i] - 1];
  const LAMMPS_NS::Neighbor& neighbor = *lmp->neighbor;
  for (int k = 0; k < neighbor.nex_type; ++k) {
    const int type = neighbor.ex1_type[k];
    if (type == neighbor.ex2_type[k] && type >= 1 && type <= lmp->atom->ntypes) own[type - 1] = 0;
  }
  std::vector<double> all(own.size());
  MPI_Allreduce(own.data(), all.data(), lmp->atom->ntypes, MPI_DOUBLE, MPI_SUM, lmp->world);
  return all;
}

}  // namespace

void refuse_oversized_lists(LAMMPS* lmp, geryon::Device& device) {
  const LAMMPS_NS::Neighbor& neighbor = *lmp->neighbor;
  // Commands such as write_data initialise too, and rules by group can leave any share of the pairs out.
  if (lmp->update->whichflag == 0 || neighbor.nex_group + neighbor.nex_mol + neighbor.includegroup > 0) return;
  const std::vector<double> members = count_types(lmp);
  Domain domain;
  domain.box = view_box(lmp);
  domain.dimensions = lmp->domain->dimension;
  double entries = 0;
  for (const PairSlot& slot : LAMMPS_NS::FixGPU::pair_slots(lmp)) {
    if (device_style(slot) == nullptr || slot.pair->compute_flag == 0) continue;
    std::vector<Population> populations;
    for (std::size_t type = 0; type < members.size(); ++type) {
      if (!slot.assigned[type * (members.size() + 1)]) continue;
      const double cutoff = std::sqrt(slot.pair->cutsq[type + 1][type + 1]);
      if (cutoff > 0) populations.push_back({members[type], cutoff + neighbor.skin});
    }
    entries += estimate_longest_list(populations, domain);
  }
  const double atoms = static_cast<double>(lmp->atom->natoms) / lmp->comm->nprocs;
  const auto bytes = static_cast<std::size_t>(std::min(entries * atoms * sizeof(int), 0x1p62));
  // What is in use may be the last run's list, so only the total counts.
  if (bytes > device.info().memory_bytes) guarded(lmp, [&] { device.require_room(bytes, "a neighbor list"); });
}

}  // namespace mdaccel::lammps
