// These functions return the values of the atoms' rarer attributes, and of their places in the box.
#pragma once

#include "lib/ops/values/sources.h"

namespace mdaccel::values {

/// Returns the vector whose components have this code, which reads these ATOM_* bits.
inline Value3 vector_of(unsigned reads, const char* x, const char* y, const char* z) {
  return {Value({x, {}, reads}), Value({y, {}, reads}), Value({z, {}, reads})};
}

inline Value3 image_flags() { return vector_of(ATOM_IMAGE, "atom.image.a", "atom.image.b", "atom.image.c"); }
inline Value3 omega() { return vector_of(ATOM_OMEGA, "atom.omega.x", "atom.omega.y", "atom.omega.z"); }
inline Value3 torque() { return vector_of(ATOM_TORQUE, "atom.torque.x", "atom.torque.y", "atom.torque.z"); }
inline Value3 dipole() { return vector_of(ATOM_DIPOLE, "atom.dipole.x", "atom.dipole.y", "atom.dipole.z"); }
inline Value dipole_length() { return Value({"atom.dipole.w", {}, ATOM_DIPOLE}); }

inline Value3 angular_momentum() {
  return vector_of(ATOM_ANGULAR_MOMENTUM, "atom.angular_momentum.x", "atom.angular_momentum.y",
                   "atom.angular_momentum.z");
}

/// Returns an ellipsoid's semiaxes, which are 0 for a point.
inline Value3 semiaxes() { return vector_of(ATOM_SEMIAXES, "atom.semiaxes.x", "atom.semiaxes.y", "atom.semiaxes.z"); }

/// These two return the real and the imaginary part of an ellipsoid's quaternion.
inline Value real_orientation() { return Value({"atom.orientation.x", {}, ATOM_ORIENTATION}); }
inline Value3 imaginary_orientation() {
  return vector_of(ATOM_ORIENTATION, "atom.orientation.y", "atom.orientation.z", "atom.orientation.w");
}

/// Returns the largest magnitude among the force's components.
inline Value largest_force_component() { return Value({"largest_component(atom.force)", {}, ATOM_FORCE}); }
inline Value squared_force() { return Value({"squared_length(atom.force)", {}, ATOM_FORCE}); }

/// Returns the atom's index in the host's order.
inline Value host_index() { return Value({"atom.host_index"}); }

/// Returns the columns of an array with three accums for each atom.
inline Value3 vector_in(AtomArray& array) {
  return {number_in(array, 3, 0), number_in(array, 3, 1), number_in(array, 3, 2)};
}

/// Says whether the box may have tilts.
enum class BoxShape { orthogonal, triclinic };

/// Returns a coordinate as a fraction of the box's edge, which is a row of h^-1 (x - low).
inline Value scaled_coordinate(int axis, BoxShape shape) {
  const Value3 low{box_low(0), box_low(1), box_low(2)};
  const Value3 h = Value3{box_high(0), box_high(1), box_high(2)} - low;
  const Value3 r = position() - low;
  Value along_edge = 1 / h[axis] * r[axis];
  if (shape == BoxShape::orthogonal || axis == 2) return along_edge;
  const Value xy = box_tilt(0);
  const Value yz = box_tilt(2);
  if (axis == 1) return along_edge - yz / (h[1] * h[2]) * r[2];
  return along_edge - xy / (h[0] * h[1]) * r[1] + (yz * xy - h[1] * box_tilt(1)) / (h[0] * h[1] * h[2]) * r[2];
}

}  // namespace mdaccel::values
