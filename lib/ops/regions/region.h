// These functions test atoms against a region, and make its surface a wall; see kernels/ops/regions/.
#pragma once

#include <limits>
#include <optional>
#include <vector>

#include "kernels/ops/regions/records.h"
#include "lib/ops/task.h"

namespace mdaccel::ops {

struct WallPotential;

/// Describes a shape, or a union or intersection of other regions, in the host's length units. A style leaves alone the
/// members that it has no use for.
struct Region {
  static constexpr double far = std::numeric_limits<double>::infinity();
  using Vectors = std::array<Vec3, 3>;

  /// Turns a shape by `angle` radians about the unit vector `axis` through `pivot`.
  struct Rotation {
    Vec3 pivot;
    Vec3 axis;
    double angle;
  };

  /// This is one of the REGION_* codes.
  int style = REGION_BLOCK;
  /// These are the opposite corners of a block or prism. For a cylinder or cone, they bound the axis alone.
  Vec3 low{-far, -far, -far};
  Vec3 high{far, far, far};
  /// This is the center of a sphere or ellipsoid, or a point on a plane or on the axis of a cylinder or cone.
  Vec3 center{};
  /// This holds an ellipsoid's semiaxes, or else starts with the radius. A cone has the radii at its low and high ends,
  /// and then the radius beyond which its surface is not looked for.
  Vec3 size{};
  int axis = 0;
  /// These are a prism's edges, and the rows of the inverse of the matrix whose columns they are.
  Vectors edges{};
  Vectors inverse_edges{};
  /// These are the inward unit normals of a prism's three low faces. A plane has only the first.
  Vectors normals{};

  /// The region then lies outside its surface, and does not include it.
  bool is_outside = false;
  /// Every point matches an open region, and its surface faces both ways.
  bool is_open = false;
  /// This has a bit for each face that is missing; see CURVED_FACE.
  int open_faces = 0;
  /// A shape is turned first, and then shifted. Compounds are neither.
  std::optional<Rotation> rotation;
  Vec3 shift{};
  std::vector<Region> parts;
};

/// Pushes one bit on each atom's stack of tests, which says whether the atom matches the region. Outside single
/// precision, the arithmetic rounds as LAMMPS's does.
void test_region(Task& task, const Region& region);

/// Does the same by way of a table of RegionNodes, and returns the table's place for the operations that follow.
ConstantTables::Place test_region_by_table(Task& task, const Region& region);

/// Adds the force and virial of the region's surface, and sums the energy, then the three components of the force on
/// the wall. An atom that does not match the region, or touches its surface, is a fault. No compound may be open.
void repel_from_region(Task& task, const Region& region, const WallPotential& potential);

}  // namespace mdaccel::ops
