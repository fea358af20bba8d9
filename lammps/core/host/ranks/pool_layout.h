#pragma once

#include <array>

#include "lammps/core/host/host.h"
#include "lib/atoms/migration.h"

namespace mdaccel::lammps {

/// While it lives, LAMMPS's grid of ranks has one cell: each rank's subdomain is the whole box, and its only neighbor
/// is itself. If the first rank has all atoms, LAMMPS's code then works as on one rank, and its sums over ranks hold.
class PoolLayout {
 public:
  explicit PoolLayout(LAMMPS* lmp) : lmp_(lmp) { swap(); }
  PoolLayout(const PoolLayout&) = delete;
  PoolLayout& operator=(const PoolLayout&) = delete;
  ~PoolLayout() { swap(); }

 private:
  void swap();

  LAMMPS* lmp_;
  int layout_ = LAMMPS_NS::Comm::LAYOUT_UNIFORM;
  int first_cells_rank_ = 0;
  std::array<int, 3> cells_{1, 1, 1};
  std::array<int, 3> own_cell_{};
  std::array<double, 3> first_cuts_{1, 1, 1};
  std::array<int, 6> neighbors_{lmp_->comm->me, lmp_->comm->me, lmp_->comm->me,
                                lmp_->comm->me, lmp_->comm->me, lmp_->comm->me};
};

/// Plans to send all atoms to the first rank.
ExchangePlan plan_to_pool(LAMMPS* lmp);
/// Plans to send the first rank's atoms to the subdomains in which they lie.
ExchangePlan plan_to_part(LAMMPS* lmp);

}  // namespace mdaccel::lammps
