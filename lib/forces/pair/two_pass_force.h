#pragma once

#include "lib/forces/pair/pair_force.h"

namespace mdaccel {

/// Is the base of the embedding potentials, whose first pass walks the same list as the pair loop. That pass can hand
/// the loop a list without the skin; see kernels/neighbor/list_pruned.h.
class TwoPassForce : public PairForce {
 public:
  TwoPassForce(Context& context, Atoms& atoms, PackedAtoms& packed)
      : PairForce(context, atoms, packed), pruned_list_(context, atoms, packed) {}

  /// A table cannot overflow, and the first pass is collective, so no rank may repeat it alone.
  bool can_overflow() const override { return false; }

 protected:
  /// Returns whether pruning pays for the list that has just been built.
  virtual bool gains_from_pruning() const = 0;

  /// Returns the kernel of the first pass, and the two arrays that it takes for the pruned list.
  geryon::Kernel& first_pass(const char* name, const char* file) {
    LoopInputs inputs;
    inputs.writes_pruned_list = prunes_;
    return loop_kernel(name, file, potential_->embedding_formula(), Tallies::none, inputs);
  }
  const Buffer& pruned_words(int piece) const { return prunes_ ? pruned_list_.words(piece) : none_; }
  const Buffer& pruned_counts() const { return prunes_ ? pruned_list_.counts() : none_; }

  /// Returns the pair loop over the list that the first pass has left, with `width` reals of `fp` for each atom.
  OverlappedLaunch second_pass(const Request& request, const Buffer& fp, int width) {
    LoopInputs inputs{&fp, &own_energies_};
    inputs.fp_width = width;
    if (prunes_) inputs.pruned_list = &pruned_list_;
    return pair_loop(request, std::move(inputs));
  }

  Buffer type_parameters_;
  Buffer own_energies_;

 private:
  void build_lists(Haste haste) final {
    list_.build(haste);
    prunes_ = gains_from_pruning();
    if (prunes_) pruned_list_.shape_like(list_);
  }

  NeighborList pruned_list_;
  bool prunes_ = false;
};

}  // namespace mdaccel
