#pragma once

#include <vector>

#include "lib/atoms/packed_atoms.h"
#include "lib/forces/pair/pair_traits.h"

namespace mdaccel {

/// Packs the velocity, ID and extra data of each packed atom, as one pair potential reads them.
class PairExtras {
 public:
  PairExtras(Context& context, Atoms& atoms, PackedAtoms& packed);

  /// Packs what the potential reads from the atoms as they are now.
  void refresh(const PairTraits& traits, PairHost* host);
  /// Returns a VelocityTag for each packed atom.
  const Buffer& velocity_tags() const { return velocity_tags_; }
  /// Returns four reals of extra data for each packed atom.
  const Buffer& extras() const { return extras_; }

 private:
  void pack_velocity_tags();
  void pack_extras(AtomArray& values, int width, double scale);
  AtomArray& extras_from_host();

  Context& context_;
  Atoms& atoms_;
  PackedAtoms& packed_;
  PairHost* host_ = nullptr;
  AtomArray host_velocities_;
  std::vector<ExtraValues> host_extra_values_;
  AtomArray host_extras_;
  Buffer velocity_tags_;
  Buffer extras_;
};

}  // namespace mdaccel
