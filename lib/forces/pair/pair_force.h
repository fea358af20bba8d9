#pragma once

#include <array>
#include <functional>
#include <optional>
#include <vector>

#include "lib/forces/manybody/many_body_force.h"
#include "lib/forces/pair/pair_extras.h"
#include "lib/forces/pair/pair_parameter_table.h"
#include "lib/forces/virtual_sites.h"
#include "lib/neighbor/neighbor_list.h"
#include "lib/step/verlet.h"

namespace mdaccel {

/// Computes one pair potential on the device, with its own neighbor list.
class PairForce : public ForceTerm {
 public:
  PairForce(Context& context, Atoms& atoms, PackedAtoms& packed);

  NeighborList& list() { return list_; }
  /// Returns the three-body part, or null if the potential has none.
  ManyBodyForce* three_body() { return three_body_ ? &*three_body_ : nullptr; }
  /// Builds the lists. Every sort of the atoms calls for it before the next compute.
  void rebuild(Haste haste);
  /// Uploads the potential. The list's rules must be set already, and the call must be repeated when the context's
  /// number format changes.
  void set_potential(const Potential& potential);
  /// Moves the charges onto virtual sites until the atoms are loaded again, and returns those for the caller to set.
  /// The potential must be a Coulomb term alone, and cannot carry out a stage.
  VirtualSites& use_virtual_sites();
  /// Sets the function that fills in fp, which is F'(rho), for the host's ghosts. The embedding pass hands it an array
  /// in the host's order, with the owned atoms' values.
  void on_fp_exchange(std::function<void(double*)> exchange) { exchange_fp_ = std::move(exchange); }

  /// Sets the source of a potential's velocities, extra data or noise. It must outlive every compute.
  void set_host(PairHost& host) { host_ = &host; }
  PairTraits traits() const { return potential_->traits(); }
  /// Adds the auxiliary output of the last compute with ghosts from the host: three numbers for each owned atom, in the
  /// host's order. Without such ghosts, torques go straight to the atoms' own array.
  void add_aux_outputs_to(double* sums) { aux_outputs_.add_to(sums); }

  /// Returns whether a force can be too large for the present precision, but not for doubles.
  bool can_overflow() const;
  bool reaches_remote() const override { return has_virtual_sites(); }
  void compute(Buffer& forces, ForceUpdate update, Tallies tallies) override;
  /// Takes the host's noise for the turn that is being recorded, which the next form of compute needs, and returns it.
  Noise take_noise();
  /// Goes back to the noise of an earlier turn, which is being launched.
  void restore_noise(const Noise& noise) { noise_ = noise; }
  /// Computes the term, and carries out `stage` in the same kernel. If that ends the turn, the forces are not stored.
  void compute(Buffer& forces, ForceUpdate update, Tallies tallies, const VerletStage& stage);

  void list_sums(std::vector<BlockSums*>& sums) override;
  /// Returns whether a density lay beyond the embedding function's table in the last compute with tallies.
  bool density_exceeded_table();

  /// Returns F'(rho) of the last embedding pass, for the owned atoms in the host's order.
  const std::vector<double>& fp();
  /// Returns rho of the last embedding pass, for the owned atoms in the host's order.
  const std::vector<double>& densities();

 private:
  /// EAM loops over the pairs twice. Every other potential has only the second pass.
  enum class Pass { embedding, forces };

  geryon::Kernel& loop_kernel(Pass pass, Tallies tallies);
  KernelParams launch_params(ForceUpdate update, const VerletStage& stage, Tallies tallies) const;
  void compute_embedding(const KernelParams& launch, Tallies tallies);
  const Buffer& room_for_aux_outputs();
  double loop_bytes() const;
  bool has_virtual_sites() const { return generation_of_virtual_sites_ == atoms_.generation(); }
  void run_loop(Buffer& forces, ForceUpdate update, Tallies tallies, const VerletStage& stage);

  NeighborList list_;
  Potential potential_;
  NumberFormat format_of_potential_;
  std::optional<std::uint64_t> sorts_at_rebuild_;
  PairParameterTable parameter_table_;
  Buffer parameters_;
  Buffer type_parameters_;
  Buffer tables_;
  KernelParams sent_tables_;
  Buffer self_energies_;
  VirtualSites virtual_sites_;
  std::optional<std::uint64_t> generation_of_virtual_sites_;

  PairHost* host_ = nullptr;
  /// Its step is that of turn 0.
  Noise noise_{};
  PairExtras extras_;
  AtomArray aux_outputs_;

  std::optional<ManyBodyForce> three_body_;

  std::function<void(double*)> exchange_fp_;
  std::vector<double> host_fp_;
  std::vector<double> host_densities_;
  AtomArray fp_;
  AtomArray densities_;
  Buffer own_energies_;
  std::optional<Scalars> excess_;
  std::uint32_t turn_of_embedding_ = 0;
};

}  // namespace mdaccel
