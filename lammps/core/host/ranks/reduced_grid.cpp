#include "lammps/core/host/ranks/reduced_grid.h"

#include <cmath>

#include "memory.h"
#include "procmap.h"

namespace mdaccel::lammps {
namespace {

int owner_of(LAMMPS* lmp, int atom) {
  std::array<double, 3> place{lmp->atom->x[atom][0], lmp->atom->x[atom][1], lmp->atom->x[atom][2]};
  if (!std::isfinite(place[0] + place[1] + place[2])) return 0;
  if (lmp->domain->triclinic != 0) lmp->domain->x2lamda(lmp->atom->x[atom], place.data());
  std::array<int, 3> cell{};
  return lmp->comm->coord2proc(place.data(), cell[0], cell[1], cell[2]);
}

}  // namespace

ReducedGrid::ReducedGrid(LAMMPS* lmp, int ranks) : lmp_(lmp) {
  std::array<int, 3> no_wishes{};
  LAMMPS_NS::ProcMap(lmp).onelevel_grid(ranks, no_wishes.data(), cells_.data(), 0, 0, nullptr, nullptr);
  const auto cell_of = [&](int rank) {
    return std::array{rank / (cells_[1] * cells_[2]), rank / cells_[2] % cells_[1], rank % cells_[2]};
  };
  lmp->memory->create(rank_of_cell_, cells_[0], cells_[1], cells_[2], "mdaccel:grid2proc");
  const auto rank_at = [&](const std::array<int, 3>& cell) -> int& { return rank_of_cell_[cell[0]][cell[1]][cell[2]]; };
  for (int rank = 0; rank < ranks; ++rank) rank_at(cell_of(rank)) = rank;

  const int me = lmp->comm->me;
  if (me < ranks) own_cell_ = cell_of(me);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    lmp->memory->create(cuts_[axis], cells_[axis] + 1, "mdaccel:split");
    for (int cut = 0; cut <= cells_[axis]; ++cut) cuts_[axis][cut] = static_cast<double>(cut) / cells_[axis];
    for (const int side : {0, 1}) {
      std::array<int, 3> cell = own_cell_;
      cell[axis] = (cell[axis] + cells_[axis] + 2 * side - 1) % cells_[axis];
      neighbors_[2 * axis + side] = me < ranks ? rank_at(cell) : me;
    }
  }
  swap();
}

ReducedGrid::~ReducedGrid() {
  swap();
  lmp_->memory->destroy(rank_of_cell_);
  for (double*& cuts : cuts_) lmp_->memory->destroy(cuts);
}

void ReducedGrid::swap() {
  LAMMPS_NS::Comm& comm = *lmp_->comm;
  std::swap(comm.layout, layout_);
  std::swap(comm.grid2proc, rank_of_cell_);
  const std::array<double**, 3> cuts{&comm.xsplit, &comm.ysplit, &comm.zsplit};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    std::swap(comm.procgrid[axis], cells_[axis]);
    std::swap(comm.myloc[axis], own_cell_[axis]);
    std::swap(*cuts[axis], cuts_[axis]);
    std::swap_ranges(comm.procneigh[axis], comm.procneigh[axis] + 2, &neighbors_[2 * axis]);
  }
  if (lmp_->domain->triclinic != 0) lmp_->domain->set_lamda_box();
  lmp_->domain->set_local_box();
}

ExchangePlan plan_for_grid(LAMMPS* lmp) {
  const int me = lmp->comm->me;
  ExchangePlan plan;
  for (int rank = 0; rank < lmp->comm->nprocs; ++rank) {
    if (rank != me) plan.neighbor_ranks.push_back(rank);
  }
  plan.leavers.resize(plan.neighbor_ranks.size());
  std::vector<int> holes;
  std::vector<int> stayers;
  for (int atom = 0; atom < lmp->atom->nlocal; ++atom) {
    const int owner = owner_of(lmp, atom);
    (owner == me ? stayers : holes).push_back(atom);
    if (owner != me) plan.leavers[owner < me ? owner : owner - 1].push_back(atom);
  }
  plan.kept = static_cast<int>(stayers.size());
  auto filler = std::lower_bound(stayers.begin(), stayers.end(), plan.kept);
  for (auto hole = holes.begin(); filler != stayers.end(); ++hole) plan.moves.push_back({*filler++, *hole});
  return plan;
}

}  // namespace mdaccel::lammps
