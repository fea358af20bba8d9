#pragma once

#include <vector>

#include "lib/atoms/packed_atoms.h"

#include "lib/forces/force_update.h"

namespace mdaccel {

/// Names an atom whose charge sits on a virtual site, such as TIP4P's oxygen, and the site's two other parent atoms.
/// All are indices in the host's order.
struct VirtualSite {
  int atom;
  std::array<int, 2> parents;
};

/// Places virtual sites, such as TIP4P's M site, and hands the forces on them to their parent atoms:
///   r_M = r_O + (alpha / 2) [(r_H1 - r_O) + (r_H2 - r_O)]
///   F_O += (1 - alpha) F_M,  F_H1 += (alpha / 2) F_M,  F_H2 += (alpha / 2) F_M
/// Jorgensen, Chandrasekhar, Madura, Impey, Klein, J Chem Phys, 79, 926 (1983), for the model.
class VirtualSites {
 public:
  VirtualSites(Context& context, Atoms& atoms, PackedAtoms& packed)
      : context_(context), atoms_(atoms), packed_(packed) {}

  /// Sets the sites, which hold until the atoms are loaded again. Each lies the fraction `alpha` of the way from its
  /// atom to the midpoint of the other two parents.
  void set(const std::vector<VirtualSite>& sites, double alpha);

  /// Takes the place of set on several ranks, where the device finds the molecules: an oxygen's hydrogens have the next
  /// two IDs.
  void set_water(int oxygen_type, double alpha);

  /// Places the sites for the atoms' present positions.
  void move();
  /// Returns where each atom's charge was at the last move, in the device's order.
  const Buffer& positions() const { return positions_; }
  /// Returns a PosType for the charge of each packed atom, periodic ghosts included, in the device's order.
  const Buffer& postypes();

  /// Returns room for the forces on the owned atoms' charges.
  Buffer& forces();
  /// Hands what is in forces() to the parent atoms, remote ghosts included.
  void spread_forces(Buffer& forces, ForceUpdate update);
  /// Divides per-atom tallies in the host's order among the parent atoms as the forces are, in place.
  void spread_tallies(Buffer& tallies);

 private:
  void link_water();
  void spread(int width, const Buffer& device_index, const Buffer& from, Buffer& to, ForceUpdate update);

  Context& context_;
  Atoms& atoms_;
  PackedAtoms& packed_;
  KernelParams alpha_;
  /// This is 0 if the host has made the links.
  int oxygen_type_ = 0;
  std::optional<std::uint64_t> migrations_at_linking_;
  Buffer links_;
  Buffer positions_;
  Buffer postypes_;
  Buffer forces_;
  Buffer spare_tallies_;
};

}  // namespace mdaccel
