// The space that the device sorts atoms in, and its descriptions for the kernels.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "lib/core/number_format.h"
#include "mdaccel/box.h"

namespace mdaccel {

/// Holds the low and the high corner of a box whose faces are normal to the axes.
struct Bounds {
  Vec3 low;
  Vec3 high;
};

/// Describes the box, its division among the ranks, and how far ghosts reach. Lengths are in the host's units.
struct Domain {
  Box box;
  int dimensions = 3;
  /// If the host supplies the ghosts, these bounds hold them and the owned atoms. Otherwise they are not set, and the
  /// device makes periodic ghosts.
  std::optional<Bounds> host_bounds;
  /// No list spans a longer distance than this.
  double cutoff = 0;
  /// With several ranks, these are their subdomains, in fractions of the edges.
  std::vector<Bounds> subdomains = {};
  int rank = 0;
  /// Remote ghosts, from the host or from other ranks, reach this far. It is no less than the cutoff.
  double halo_cutoff = 0;
  /// An atom of these groups that is wrapped through a face changes its velocity by that edge's rate of change.
  int flowing_groups = 0;
  std::array<double, 6> edge_rates{};  ///< as xx, yy, zz, xy, xz, yz, in the host's velocity units
  /// A triclinic box counts as one even while its tilts are 0.
  bool is_triclinic = false;

  double length(int axis) const { return box.high[axis] - box.low[axis]; }
  /// Returns whether the device makes periodic ghosts along an axis.
  bool has_ghosts(int axis) const { return !host_bounds && box.periodic[axis] && axis < dimensions; }
  /// Returns whether several ranks share the box.
  bool is_split() const { return !subdomains.empty(); }
  /// Returns how far along the box's edge one must go to be `distance` from a face, with a margin for rounding.
  double shell(int axis, double distance) const;
  /// Returns the bounds of a rank's subdomain and what lies within `distance` of it, with the tilts undone.
  Bounds surroundings(int of_rank, double distance) const;
  /// Returns Cartesian bounds that hold this rank's owned atoms and the ghosts within the cutoff of them.
  Bounds bounds() const;

  /// Throws if the domain, with so many atoms, is past a size limit.
  void check_limits(int atoms, const NumberFormat& format) const;

  /// Returns the box's edges as a Lattice. This and the next four structs are in kernels/domain/records.h.
  KernelParams lattice(const NumberFormat& format) const;
  /// Returns a BoxState that kernels/domain/set_box.cl is to complete.
  KernelParams state(const NumberFormat& format, const Box& at_rebuild) const;
  /// Returns the Periods, for finding nearest images.
  KernelParams periods(const NumberFormat& format) const;
  /// Returns the BoxGeometry, for wrapping atoms and making periodic ghosts.
  KernelParams geometry(const NumberFormat& format) const;
  /// Returns the Wrapping, for image flags of `image_words` 32-bit words each.
  KernelParams wrapping(const NumberFormat& format, int image_words) const;
};

/// Fills in a BoxBounds.
template <typename Record>
void store_bounds(const Box& box, const NumberFormat& format, Record& bounds) {
  const CoordScale scale(format.length_unit);
  const Vec3 tilts{box.xy, box.xz, box.yz};
  for (int axis = 0; axis < 3; ++axis) {
    scale.store_clamped(box.low[axis], bounds.low[axis]);
    scale.store_clamped(box.high[axis], bounds.high[axis]);
    scale.store_clamped(tilts[axis], bounds.tilt[axis]);
  }
}

/// Lays a Cartesian grid of neighbor bins over some bounds. The number that are stored is limited by the number of
/// atoms.
class BinGrid {
 public:
  BinGrid() = default;
  /// Chooses the bins. `requested_size` is their width in the host's length units, or 0 for the library's choice.
  BinGrid(const Bounds& bounds, double cutoff, int atoms, double requested_size);

  /// These two return the bins' width along an axis, in the host's length units, and their number.
  double size(int axis) const { return size_.at(axis); }
  int count(int axis) const { return count_.at(axis); }
  int stored_bins() const { return stored_[0] * stored_[1] * stored_[2]; }
  /// Returns whether distant bins share storage, as they do in a box that is mostly vacuum.
  bool is_folded() const { return stored_ != count_; }
  /// Returns the grid as a BinLayout.
  KernelParams params(const NumberFormat& format) const;

 private:
  Vec3 origin_{};
  Vec3 size_{};
  std::array<int, 3> count_{};
  std::array<int, 3> stored_{};
};

}  // namespace mdaccel
