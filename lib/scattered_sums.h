#pragma once

#include "lib/force_term.h"

namespace mdaccel {

/// The fixed-point forces and tallies of kernels/scatter.h, which one loop scatters and the pair loop gathers and
/// clears.
class ScatteredSums {
 public:
  ScatteredSums(Context& context, Atoms& atoms) : context_(context), atoms_(atoms) {}

  /// `energy_scale` is the size of a typical term. Only sums of floats can have a high limb.
  void set_scale(double energy_scale, bool has_high_limb);
  /// Follows a sort.
  void clear();

  Record format() const;
  const Buffer& forces() const { return forces_; }
  /// Empty unless they are wanted.
  const Buffer& atom_tallies(Tallies tallies);

 private:
  void clear(Buffer& sums, int columns);

  Context& context_;
  Atoms& atoms_;
  double steps_per_unit_ = 1;
  bool has_high_limb_ = false;
  Buffer forces_;
  Buffer atom_tallies_;
  bool atom_tallies_are_clear_ = false;
  const Buffer none_;
};

}  // namespace mdaccel
