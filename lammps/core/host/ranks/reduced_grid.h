#pragma once

#include <array>
#include <vector>

#include "lammps/core/host/host.h"
#include "lib/atoms/migration.h"

namespace mdaccel::lammps {

/// While it lives, LAMMPS's grid of subdomains takes in only the first few ranks. Each of the others has the first
/// rank's subdomain, and is its own only neighbor. If those have no atoms, LAMMPS's code works as if they were not
/// there, and its sums over ranks hold.
class ReducedGrid {
 public:
  ReducedGrid(LAMMPS* lmp, int ranks);
  ReducedGrid(const ReducedGrid&) = delete;
  ReducedGrid& operator=(const ReducedGrid&) = delete;
  ~ReducedGrid();

 private:
  void swap();

  LAMMPS* lmp_;
  // These are the members of LAMMPS's Comm that are not in use at the time.
  int layout_ = LAMMPS_NS::Comm::LAYOUT_UNIFORM;
  std::array<int, 3> cells_{1, 1, 1};
  std::array<int, 3> own_cell_{};
  std::array<int, 6> neighbors_{};
  std::array<double*, 3> cuts_{};
  int*** rank_of_cell_ = nullptr;
};

/// Plans to send each atom to the rank in whose subdomain it lies, however far away that is.
ExchangePlan plan_for_grid(LAMMPS* lmp);

}  // namespace mdaccel::lammps
