#pragma once

#include "lib/atoms/packed_atoms.h"

namespace mdaccel {

/// Tells kernels whether a packed atom has moved further than a list's skin allows, and how far.
class DisplacementWatch {
 public:
  DisplacementWatch(Context& context, Atoms& atoms, PackedAtoms& packed)
      : context_(context), atoms_(atoms), packed_(packed) {}

  /// Starts the watch from the present positions.
  void start();
  /// Returns a buffer with one float, in units of the format's length: the largest displacement that any call since the
  /// start has seen beyond `limit`, or else 0.
  const Buffer& largest_beyond(double limit);

 private:
  Context& context_;
  Atoms& atoms_;
  PackedAtoms& packed_;
  Buffer held_;
  Buffer largest_;
};

}  // namespace mdaccel
