// These functions put atoms into the spatial bins of compute chunk/atom. Their roundings are LAMMPS's, since a plane of
// a lattice may lie on a face of a bin. They take the box from the device, and need doubles.
#pragma once

#include <array>
#include <vector>

#include "lib/core/tensors.h"
#include "lib/ops/values/value.h"

namespace mdaccel {

/// Holds an atom's chunk ID, which counts only where `is_included` is not 0.
struct ChunkChoice {
  Value id;
  Value is_included = 1;
};

/// Describes `count` equal intervals from `start` on. A number outside them goes to the nearest one if that end keeps
/// it, and else to none.
struct Intervals {
  double start, inverse_width;
  int count;
  bool keeps_below, keeps_above;
};

/// Describes bins as layers across some axes, and shells around a point or a line. Shells vary slowest in the IDs, and
/// the last layers fastest.
struct SpatialBins {
  struct Layers {
    int axis;
    Intervals intervals;
  };
  std::vector<Layers> layers;
  /// This says whether the layers are in fractions of the box's edges, or in the host's length units.
  bool is_reduced = false;

  /// A shell's radius is measured along these axes. There are no shells without any.
  std::vector<int> radial_axes;
  Vec3 center{};
  Intervals shells{};
  bool takes_nearest_image = false;

  std::array<bool, 3> is_periodic{};
  bool is_triclinic = false;
};

/// Returns each atom's bin, from 1.
ChunkChoice choose_bin(const SpatialBins& bins);
/// Returns a number to which the volume of layers in reduced units is proportional while the box changes.
double reduced_volume_scale(const SpatialBins& bins, const Vec3& lengths);
/// Returns the same for the box on the device.
Value reduced_volume_scale(const SpatialBins& bins);

}  // namespace mdaccel
