#pragma once

#include <optional>
#include <vector>

#include "lib/forces/pair/two_pass_force.h"

namespace mdaccel {

/// Makes `values` the host's copy of an array with `width` numbers for each atom and remote ghost.
AtomArray::Locator mirror_in(std::vector<double>& values, const Atoms& atoms, std::size_t width = 1);
/// Returns the type_parameters of all types, one after the other.
KernelParams parameters_of_all_types(const PairPotential& potential, const NumberFormat& format);

/// Computes a potential such as EAM. An embedding pass over the list finds each atom's density rho and fp = F'(rho),
/// the ghosts get their fp, and the pair loop then finds the forces. See kernels/forces/pair/pair_embedding.cl.
class EmbeddedAtomForce : public TwoPassForce {
 public:
  EmbeddedAtomForce(Context& context, Atoms& atoms, PackedAtoms& packed);

  void set_potential(const Potential& potential, const RulesFor& rules_for) override;

  /// Returns whether a density lay beyond the embedding function's table in the last compute with tallies.
  bool density_exceeded_table() { return excess_.value().read<std::uint32_t>() == turn_of_embedding_ + 1; }
  /// Returns F'(rho) of the last embedding pass, for the owned atoms in the host's order.
  const std::vector<double>& fp();
  /// Returns rho of the last embedding pass, for the owned atoms in the host's order.
  const std::vector<double>& densities();

 private:
  bool gains_from_pruning() const override;
  void launch_passes(const Request& request) override;
  void launch_embedding(const Request& request);

  /// This is the longest of all type pairs, without the skin.
  double cutoff_ = 0;
  std::vector<double> host_fp_;
  std::vector<double> host_densities_;
  AtomArray fp_;
  AtomArray densities_;
  std::optional<Scalars> excess_;
  std::uint32_t turn_of_embedding_ = 0;
};

}  // namespace mdaccel
