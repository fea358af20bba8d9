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

/// One pair potential on the device, with its own neighbor list.
class PairForce : public ForceTerm {
 public:
  PairForce(Context& context, Atoms& atoms, PackedAtoms& packed);

  NeighborList& list() { return list_; }
  /// Null unless the potential is a many-body one.
  ManyBodyForce* three_body() { return three_body_ ? &*three_body_ : nullptr; }
  /// Follows a sort.
  void rebuild();
  /// Follows the list's rules, and must be repeated when the context's length unit changes.
  void set_potential(const Potential& potential);
  /// Switches to charges off their atoms, which the caller must then set, until the atoms are loaded again. The
  /// potential must be a Coulomb term alone, and cannot carry out a stage.
  VirtualSites& use_virtual_sites();
  /// With ghosts from the host, a field pass hands this the atoms' values, to fill in the ghosts'.
  void on_fp_exchange(std::function<void(double*)> exchange) { exchange_fp_ = std::move(exchange); }

  /// Needed by a potential that reads velocities or states from the host. It must outlive every compute.
  void set_host(PairHost& host) { host_ = &host; }
  PairTraits traits() const { return potential_->traits(); }
  /// Adds three numbers for each owned atom, of the last compute with ghosts from the host. Without those, torques go
  /// to the atoms' own.
  void add_aux_outputs_to(double* sums) { aux_outputs_.add_to(sums); }

  bool reaches_remote() const override { return has_virtual_sites(); }
  void compute(Buffer& forces, ForceUpdate update, Tallies tallies) override;
  /// The same, and then carries out `stage`. If that opens a step, the forces are not stored.
  void compute(Buffer& forces, ForceUpdate update, Tallies tallies, const VerletStage& stage);

  void list_sums(std::vector<BlockSums*>& sums) override;
  bool density_exceeded_table();

  /// Of the last field pass, for the owned atoms in the host's order.
  const std::vector<double>& fp();
  const std::vector<double>& densities();

 private:
  /// EAM loops over the pairs twice. Every other potential has only the second pass.
  enum class Pass { embedding, forces };

  geryon::Kernel& loop_kernel(Pass pass, Tallies tallies);
  KernelParams launch_params(ForceUpdate update, const VerletStage& stage, Tallies tallies) const;
  void compute_embedding(const KernelParams& launch, Tallies tallies, const VerletStage& stage);
  const Buffer& room_for_aux_outputs();
  double loop_bytes() const;
  bool can_overflow() const;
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
  Buffer self_energies_;
  VirtualSites virtual_sites_;
  std::optional<std::uint64_t> generation_of_virtual_sites_;

  PairHost* host_ = nullptr;
  PairExtras extras_;
  AtomArray aux_outputs_;

  std::optional<ManyBodyForce> three_body_;

  std::function<void(double*)> exchange_fp_;
  std::vector<double> host_fp_;
  std::vector<double> host_densities_;
  AtomArray fp_;
  AtomArray densities_;
  Buffer own_energies_;
  Buffer out_of_range_;
};

}  // namespace mdaccel
