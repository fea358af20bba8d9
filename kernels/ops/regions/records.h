// What the host and the kernels share about regions.
#pragma once

#include "kernels/core/shared.h"

BEGIN_SHARED

// An ellipse is an ellipsoid in two dimensions.
enum {
  REGION_BLOCK,
  REGION_SPHERE,
  REGION_CYLINDER,
  REGION_CONE,
  REGION_ELLIPSOID,
  REGION_ELLIPSE,
  REGION_PLANE,
  REGION_PRISM,
  REGION_UNION,
  REGION_INTERSECT,
};

// Faces 0 to 5 are the flat ones, in the order xlo, xhi, ylo, yhi, zlo, zhi.
enum { CURVED_FACE = 6 };

// These say on which side of a shape its surface acts as a wall.
enum { WALL_FACES_IN, WALL_FACES_OUT, WALL_FACES_BOTH_WAYS };

// Describes one shape, union or intersection. In a table of these, each compound comes just before its parts.
SHARED_STRUCT(RegionNode) {
  // The first members are those of ops::Region, in lib/ops/regions/region.h.
  coord low[3], high[3], center[3], shift[3], pivot[3];
  accum size[3], edges[3][3], inverse_edges[3][3], normals[3][3];
  accum rotation_axis[3], sine, cosine;
  int style, axis, open_faces, rotates;
  // A test goes on at one of these nodes, so it needs no stack and skips the parts that cannot change its result.
  int if_inside, if_outside;
  // This node and its parts lie before `end`. A test leaves them for the node `if_match` if the point matches.
  int end, if_match;
  // The root's parent is -1.
  int parent, wall_side;
  // Bit 0 is set if this part hides the others' surfaces where they do not match it, and bit 1 if it does where they
  // do.
  int hides, padding;
};

END_SHARED
