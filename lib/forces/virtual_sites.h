#pragma once

#include <vector>

#include "lib/atoms/packed_atoms.h"

#include "lib/forces/force_update.h"

namespace mdaccel {

/// A charge that lies between its atom and the midpoint of two others, as in four-site water. Atoms are counted in the
/// host's order.
struct VirtualSite {
  int atom;
  std::array<int, 2> parents;
};

/// Where charges are that do not sit on their atoms, and how the atoms share what acts on them.
class VirtualSites {
 public:
  VirtualSites(Context& context, Atoms& atoms, PackedAtoms& packed)
      : context_(context), atoms_(atoms), packed_(packed) {}

  /// Holds until the atoms are loaded again. Each charge lies `share` of the way to its midpoint.
  void set(const std::vector<VirtualSite>& charges, double share);

  /// The same for several ranks, where the device finds the molecules: an oxygen's hydrogens have the next two IDs.
  void set_water(int oxygen_type, double share);

  /// Follows the atoms. Both results are in the device's order.
  void move();
  const Buffer& positions() const { return positions_; }
  const Buffer& postypes();

  /// Room for the forces on the owned atoms' charges.
  Buffer& forces();
  /// Hands those to the atoms, remote ones included.
  void spread_forces(Buffer& forces, ForceUpdate update);
  /// The same, in place, for tallies in the host's order.
  void spread_tallies(Buffer& tallies);

 private:
  void link_water();
  void spread(int width, const Buffer& device_index, const Buffer& from, Buffer& to, ForceUpdate update);

  Context& context_;
  Atoms& atoms_;
  PackedAtoms& packed_;
  KernelParams share_;
  int oxygen_type_ = 0;  ///< 0 if the host has made the links
  std::optional<std::uint64_t> migrations_at_linking_;
  Buffer links_;
  Buffer positions_;
  Buffer postypes_;
  Buffer forces_;
  Buffer spare_tallies_;
};

}  // namespace mdaccel
