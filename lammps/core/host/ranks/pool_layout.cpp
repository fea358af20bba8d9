#include "lammps/core/host/ranks/pool_layout.h"

#include <cmath>
#include <numeric>

namespace mdaccel::lammps {
namespace {

// The first rank deals with all the others, and they with it alone.
ExchangePlan plan_without_leavers(LAMMPS* lmp) {
  const bool is_first = lmp->comm->me == 0;
  ExchangePlan plan{std::vector<int>(is_first ? lmp->comm->nprocs - 1 : 1), {}, {}, lmp->atom->nlocal};
  std::iota(plan.neighbor_ranks.begin(), plan.neighbor_ranks.end(), is_first ? 1 : 0);
  plan.leavers.resize(plan.neighbor_ranks.size());
  return plan;
}

int owner_of(LAMMPS* lmp, int atom) {
  std::array<double, 3> place{lmp->atom->x[atom][0], lmp->atom->x[atom][1], lmp->atom->x[atom][2]};
  if (!std::isfinite(place[0] + place[1] + place[2])) return 0;
  if (lmp->domain->triclinic != 0) lmp->domain->x2lamda(lmp->atom->x[atom], place.data());
  std::array<int, 3> cell{};
  return lmp->comm->coord2proc(place.data(), cell[0], cell[1], cell[2]);
}

}  // namespace

void PoolLayout::swap() {
  LAMMPS_NS::Comm& comm = *lmp_->comm;
  std::swap(comm.layout, layout_);
  std::swap(comm.grid2proc[0][0][0], first_cells_rank_);
  const std::array<double*, 3> cuts{comm.xsplit, comm.ysplit, comm.zsplit};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    std::swap(comm.procgrid[axis], cells_[axis]);
    std::swap(comm.myloc[axis], own_cell_[axis]);
    std::swap(cuts[axis][1], first_cuts_[axis]);
    std::swap_ranges(comm.procneigh[axis], comm.procneigh[axis] + 2, &neighbors_[2 * axis]);
  }
  if (lmp_->domain->triclinic != 0) lmp_->domain->set_lamda_box();
  lmp_->domain->set_local_box();
}

ExchangePlan plan_to_pool(LAMMPS* lmp) {
  ExchangePlan plan = plan_without_leavers(lmp);
  if (lmp->comm->me == 0) return plan;
  plan.leavers.front().resize(std::exchange(plan.kept, 0));
  std::iota(plan.leavers.front().begin(), plan.leavers.front().end(), 0);
  return plan;
}

ExchangePlan plan_to_part(LAMMPS* lmp) {
  ExchangePlan plan = plan_without_leavers(lmp);
  if (lmp->comm->me != 0) return plan;
  std::vector<int> holes;
  std::vector<int> stayers;
  for (int atom = 0; atom < lmp->atom->nlocal; ++atom) {
    const int owner = owner_of(lmp, atom);
    (owner == 0 ? stayers : holes).push_back(atom);
    if (owner != 0) plan.leavers[owner - 1].push_back(atom);
  }
  plan.kept = static_cast<int>(stayers.size());
  auto filler = std::lower_bound(stayers.begin(), stayers.end(), plan.kept);
  for (auto hole = holes.begin(); filler != stayers.end(); ++hole) plan.moves.push_back({*filler++, *hole});
  return plan;
}

}  // namespace mdaccel::lammps
