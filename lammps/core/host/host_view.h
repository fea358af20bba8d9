// LAMMPS's state, in the library's terms.
#pragma once

#include "lammps/core/host/pair_slot.h"
#include "lib/neighbor/neighbor_list.h"

namespace mdaccel::lammps {

/// Who makes the ghosts.
enum class GhostSource { from_host, on_device };

HostAtoms view_atoms(LAMMPS* lmp, GhostSource ghosts);
/// With ghosts on the device, all ranks must call it together.
Domain view_domain(LAMMPS* lmp, GhostSource ghosts);
/// The same for ghosts on the device and known subdomains, which change only with a load.
Domain view_domain(LAMMPS* lmp, std::vector<Bounds> subdomains);
/// The rules by which LAMMPS would build this style's list. `cutoff_of` takes types from 0.
ListRules view_list_rules(LAMMPS* lmp, const PairSlot& slot, const std::function<double(int, int)>& cutoff_of,
                          bool weighs_special_bonds, bool has_charges);
HostList view_list(LAMMPS* lmp, const Pair& pair);

/// Changes whenever the host has rebuilt its ghosts and lists.
struct BuildStamp {
  BuildStamp() = default;
  explicit BuildStamp(LAMMPS* lmp)
      : values{lmp->neighbor->ncalls, lmp->neighbor->lastcall, lmp->atom->nlocal, lmp->atom->nghost} {}
  bool operator!=(const BuildStamp& other) const { return values != other.values; }

  std::array<bigint, 4> values{};
};

}  // namespace mdaccel::lammps
