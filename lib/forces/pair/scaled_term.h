#pragma once

#include <deque>

#include "lib/forces/pair/pair_force.h"

namespace mdaccel {

/// Computes a pair term of any class for resident atoms, and multiplies its forces, torques and tallies by a factor.
/// The inner term keeps its tallies without the factor, so they can be read even while that is 0.
class ScaledTerm : public ForceTerm {
 public:
  ScaledTerm(Context& context, Atoms& atoms, PackedAtoms& packed, PairForce& inner)
      : ForceTerm(context, atoms, packed), inner_(inner) {}

  bool wraps(const PairForce& term) const { return &term == &inner_; }
  bool reaches_remote() const override { return inner_.reaches_remote(); }
  /// Computes the inner term with the noise and the parameters that it has. Torques are always added to the atoms', and
  /// per-atom tallies are complete without return_atom_tallies.
  void compute(Buffer& forces, ForceUpdate update, Tallies tallies) override;
  void list_sums(std::vector<BlockSums*>& sums) override;

  double factor = 1;

 private:
  /// Returns the inner term's sums, and sees to it that each has its counterpart in `scaled_sums_`.
  std::vector<BlockSums*> inner_sums();
  /// Launches result = base + factor * values, over so many accums. An empty buffer stands for zeros.
  void combine(std::size_t count, const Buffer& base, const Buffer& values, const Buffer& result);

  PairForce& inner_;
  Buffer inner_forces_;
  Buffer earlier_torques_;
  std::deque<BlockSums> scaled_sums_;
};

}  // namespace mdaccel
