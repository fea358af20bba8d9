#pragma once

#include <optional>
#include <vector>

#include "lib/forces/pair/pair_force.h"

namespace mdaccel {

/// Makes `values` the host's copy of an array with `width` numbers for each atom and remote ghost.
AtomArray::Locator mirror_in(std::vector<double>& values, const Atoms& atoms, std::size_t width = 1);
/// Returns the type_parameters of all types, one after the other.
KernelParams parameters_of_all_types(const PairPotential& potential, const NumberFormat& format);

/// Computes a potential such as EAM. An embedding pass over the list finds each atom's density rho and fp = F'(rho),
/// the ghosts get their fp, and the pair loop then finds the forces. See kernels/forces/pair/pair_embedding.cl.
class EmbeddedAtomForce : public PairForce {
 public:
  EmbeddedAtomForce(Context& context, Atoms& atoms, PackedAtoms& packed);

  void set_potential(const Potential& potential, const RulesFor& rules_for) override;
  /// A table cannot overflow, and the embedding pass is collective, so no rank may repeat it alone.
  bool can_overflow() const override { return false; }

  /// Returns whether a density lay beyond the embedding function's table in the last compute with tallies.
  bool density_exceeded_table() { return excess_.value().read<std::uint32_t>() == turn_of_embedding_ + 1; }
  /// Returns F'(rho) of the last embedding pass, for the owned atoms in the host's order.
  const std::vector<double>& fp();
  /// Returns rho of the last embedding pass, for the owned atoms in the host's order.
  const std::vector<double>& densities();

 private:
  void launch_passes(const Request& request) override;
  void launch_embedding(const Request& request);

  Buffer type_parameters_;
  std::vector<double> host_fp_;
  std::vector<double> host_densities_;
  AtomArray fp_;
  AtomArray densities_;
  Buffer own_energies_;
  std::optional<Scalars> excess_;
  std::uint32_t turn_of_embedding_ = 0;
};

}  // namespace mdaccel
