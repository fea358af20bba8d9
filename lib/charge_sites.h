#pragma once

#include <vector>

#include "lib/sites.h"

namespace mdaccel {

/// A charge that lies between its atom and the midpoint of two others, as in four-site water. Atoms are counted in the
/// host's order.
struct DisplacedCharge {
  int atom;
  std::array<int, 2> carriers;
};

/// Where charges are that do not sit on their atoms, and how the atoms share what acts on them.
class ChargeSites {
 public:
  ChargeSites(Context& context, Atoms& atoms, Sites& sites) : context_(context), atoms_(atoms), sites_(sites) {}

  /// Holds until the atoms are loaded again. Each charge lies `share` of the way to its midpoint.
  void set(const std::vector<DisplacedCharge>& charges, double share);

  /// The same for several ranks, where the device finds the molecules: an oxygen's hydrogens have the next two IDs.
  void set_water(int oxygen_type, double share);

  /// Follows the atoms. Both results are in the device's order.
  void move();
  const Buffer& positions() const { return positions_; }
  const Buffer& sites();

  /// Room for the forces on the owned atoms' charges.
  Buffer& pulls();
  /// Hands those to the atoms, foreign ones included.
  void share_pulls(Buffer& forces, bool adds);
  /// The same, in place, for tallies in the host's order.
  void share_tallies(Buffer& tallies);

 private:
  void link_water();
  void share(int width, const Buffer& device_index, const Buffer& from, Buffer& to, bool adds);

  Context& context_;
  Atoms& atoms_;
  Sites& sites_;
  Record share_;
  int oxygen_type_ = 0;  ///< 0 if the host has made the links
  std::optional<std::uint64_t> migrations_at_linking_;
  Buffer links_;
  Buffer positions_;
  Buffer displaced_sites_;
  Buffer pulls_;
  Buffer spare_tallies_;
};

}  // namespace mdaccel
