#pragma once

#include <vector>

#include "lammps/core/host/host.h"
#include "potentials/reaxff/reaxff_force.h"
#include "reaxff_api.h"

namespace mdaccel::lammps {

/// Holds the device's bonds in the CPU style's structures, and in its order. Only what the readers take is filled in.
class HostBonds {
 public:
  /// Finds each partner among the host's atoms and ghosts.
  HostBonds(LAMMPS* lmp, const std::vector<ReaxAtomBonds>& atoms);
  HostBonds(const HostBonds&) = delete;
  HostBonds& operator=(const HostBonds&) = delete;

  ReaxFF::reax_list& list() { return list_; }
  ReaxFF::storage& workspace() { return workspace_; }

 private:
  /// This has one more than there are atoms.
  std::vector<int> starts_{0};
  std::vector<ReaxFF::bond_data> bonds_;
  std::vector<double> total_orders_, lone_pairs_;
  ReaxFF::reax_list list_{};
  ReaxFF::storage workspace_{};
};

}  // namespace mdaccel::lammps
