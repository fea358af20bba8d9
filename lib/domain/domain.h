// The space that the device sorts atoms in, and its descriptions for the kernels.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "lib/core/number_format.h"
#include "mdaccel/box.h"

namespace mdaccel {

struct Bounds {
  Vec3 low;
  Vec3 high;
};

struct Domain {
  Box box;
  int dimensions = 3;
  /// Set if the host supplies the ghosts: what holds them and the owned atoms. Otherwise the device makes images.
  std::optional<Bounds> host_bounds;
  /// The longest distance that any list spans.
  double cutoff = 0;
  /// With several ranks, each one's part of the box, in fractions of the edges.
  std::vector<Bounds> subdomains = {};
  int rank = 0;
  /// The host's ghosts, and a rank's copies of the other ranks' atoms, reach this far. It is no less than the cutoff.
  double halo_cutoff = 0;
  /// An atom of these groups that is wrapped through a face changes its velocity by that edge's rate of change.
  int flowing_groups = 0;
  std::array<double, 6> edge_rates{};

  double length(int axis) const { return box.high[axis] - box.low[axis]; }
  bool has_ghosts(int axis) const { return !host_bounds && box.periodic[axis] && axis < dimensions; }
  bool is_split() const { return !subdomains.empty(); }
  /// How far along the box's edge one must go to be `distance` from a face.
  double shell(int axis, double distance) const;
  /// A rank's part of the box and what lies within `distance` of it, with the tilts undone.
  Bounds surroundings(int of_rank, double distance) const;
  /// Holds every site.
  Bounds bounds() const;

  /// Throws if the region is past a size limit.
  void check_limits(int atoms, const NumberFormat& format) const;

  KernelParams lattice(const NumberFormat& format) const;
  KernelParams periods(const NumberFormat& format) const;
  KernelParams geometry(const NumberFormat& format) const;
  KernelParams wrapping(const NumberFormat& format, int image_words) const;
};

class BinGrid {
 public:
  BinGrid() = default;
  /// `requested_size` is 0 for the library's choice.
  BinGrid(const Bounds& bounds, double cutoff, int atoms, double requested_size);

  int stored_bins() const { return stored_[0] * stored_[1] * stored_[2]; }
  bool is_folded() const { return stored_ != count_; }
  KernelParams params(const NumberFormat& format) const;

 private:
  Vec3 origin_{};
  Vec3 size_{};
  std::array<int, 3> count_{};
  std::array<int, 3> stored_{};
};

}  // namespace mdaccel
