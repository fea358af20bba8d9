// These functions give LAMMPS's atoms, domain and neighbor settings in the library's terms.
#pragma once

#include "lammps/core/host/pair_slot.h"
#include "lib/neighbor/neighbor_list.h"

namespace mdaccel::lammps {

/// Says who makes the ghosts: the host in an offloaded run, and the device in a resident one.
enum class GhostSource { from_host, on_device };

/// Returns pointers to LAMMPS's per-atom arrays, which hold until it reallocates them.
HostAtoms view_atoms(LAMMPS* lmp, GhostSource ghosts);
/// Returns the box, the subdomains and the cutoffs. With ghosts on the device, all ranks must call it together.
Domain view_domain(LAMMPS* lmp, GhostSource ghosts, const Communicator& ranks);
/// Returns the domain for ghosts on the device, without communication. It takes the known subdomains, which change only
/// with a load.
Domain view_domain(LAMMPS* lmp, std::vector<Bounds> subdomains);

/// A fix that reads the lengths of the device's lists derives from this class.
class NeighborCounter {
 public:
  // LAMMPS's destructors may throw.
  virtual ~NeighborCounter() noexcept(false) {}  // NOLINT(modernize-use-equals-default)

  /// Returns whether the lists must reach as far as LAMMPS's, even where a potential ends sooner.
  virtual bool counts_neighbors() const = 0;
};

/// Returns the rules by which LAMMPS would build this style's list. `cutoff_of` takes types from 0, and leaves out the
/// skin.
ListRules view_list_rules(LAMMPS* lmp, const PairSlot& slot, const std::function<double(int, int)>& cutoff_of,
                          bool weighs_special_bonds, bool has_charges);
/// Returns a packed copy of the full list that the host has built for `pair`.
HostList view_list(LAMMPS* lmp, const Pair& pair);

/// Identifies one build of the host's ghosts and lists. It changes whenever the host has rebuilt.
struct BuildStamp {
  BuildStamp() = default;
  explicit BuildStamp(LAMMPS* lmp)
      : values{lmp->neighbor->ncalls, lmp->neighbor->lastcall, lmp->atom->nlocal, lmp->atom->nghost} {}
  bool operator!=(const BuildStamp& other) const { return values != other.values; }

  std::array<bigint, 4> values{};
};

}  // namespace mdaccel::lammps
