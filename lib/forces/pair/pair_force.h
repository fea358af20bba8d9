#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "kernels/forces/group_records.h"
#include "lib/forces/force_term.h"
#include "lib/forces/pair/pair_extras.h"
#include "lib/forces/pair/pair_parameter_table.h"
#include "lib/neighbor/neighbor_list.h"
#include "lib/step/verlet.h"

namespace mdaccel {

/// Computes one pair potential with the pair loop, on a neighbor list of its own. A potential that needs more passes
/// has a subclass, which runs those and hands their results to the loop.
class PairForce : public ForceTerm {
 public:
  /// Returns the cutoff of two types, which count from 0.
  using CutoffOf = std::function<double(int, int)>;
  /// Returns the rules of a list for a loop with these cutoffs.
  using RulesFor = std::function<ListRules(const CutoffOf&)>;
  using SharedTable = std::shared_ptr<const PairParameterTable>;

  PairForce(Context& context, Atoms& atoms, PackedAtoms& packed);

  NeighborList& list() { return list_; }
  /// Returns how many neighbors within the cutoff and the skin each owned atom had at the last rebuild, as ints.
  virtual const Buffer& neighbor_counts() { return list_.counts(); }
  /// Uploads the potential, and sets the rules of its lists. The call must be repeated when the context's number format
  /// changes.
  virtual void set_potential(const Potential& potential, const RulesFor& rules_for);
  /// Takes a potential with other parameters for the forces that are recorded from now on, without a wait. Returns
  /// false, with nothing changed, if it differs in more than those and so needs set_potential.
  bool revise_potential(const Potential& potential);
  /// Is called before each sort of the atoms, while the lists are still whole. All ranks must call it together.
  virtual void prepare_sort(Haste /*haste*/) {}
  /// Hands back what the term keeps for the host, which is about to take the atoms over.
  virtual void return_to_host() {}
  /// Builds the lists. Every sort of the atoms calls for it before the next compute.
  void rebuild(Haste haste);

  /// Sets the source of what the potential needs from the host. It must outlive every compute.
  void set_host(PairHost& host) { host_ = &host; }
  PairTraits traits() const { return potential_->traits(); }
  /// Adds the auxiliary output of the last compute with ghosts from the host: three numbers for each owned atom, in the
  /// host's order. Without such ghosts, torques go straight to the atoms' own array.
  void add_aux_outputs_to(double* sums) { aux_outputs_.add_to(sums); }
  /// Returns whether a force can be too large for the present precision, but not for doubles.
  virtual bool can_overflow() const { return context_.format().precision != Precision::full; }
  /// Returns whether the forces depend on the velocities, and on the step or its length.
  virtual bool is_dissipative() const { return traits().reads_velocities; }
  /// Returns whether the term's last kernel can carry out a VerletStage.
  virtual bool can_integrate() const { return true; }
  /// Returns whether the term overwrites the atoms' torques whenever it overwrites their forces.
  virtual bool sets_torques() const { return false; }

  void compute(Buffer& forces, ForceUpdate update, Tallies tallies) final;
  /// Takes the host's noise for the turn that is being recorded, which the next form of compute needs, and returns it.
  Noise take_noise();
  /// Goes back to the noise of an earlier turn, which is being launched.
  void restore_noise(const Noise& noise) { noise_ = noise; }
  /// Returns the parameters for the turn that is being recorded, or null if they are fixed.
  SharedTable present_parameters() const { return revised_table_; }
  /// Gives the device the parameters of the turn that is being launched, unless it has them.
  void restore_parameters(const SharedTable& table);
  /// Computes the term, and carries out `stage` in the same kernel. If that ends the turn, the forces are not stored.
  void compute(Buffer& forces, ForceUpdate update, Tallies tallies, const VerletStage& stage);

  /// Launches the sum of the conservative interaction between two groups, at the positions of the last compute. `sums`
  /// gets INTERACTION_COUNT numbers for this rank. The potential must be a plain sum over pairs of atoms.
  void sum_between(const GroupPair& groups, BlockSums& sums);

  /// This is read by set_potential. Only changing parameters can be revised.
  ParameterLife parameter_life = ParameterLife::fixed;

 protected:
  /// Holds the arguments of one call of compute.
  struct Request {
    Buffer& forces;
    ForceUpdate update;
    Tallies tallies;
    const VerletStage& stage;
  };

  /// Points to what earlier passes have left for the pair loop; see kernels/forces/pair/pair_forces.cl.
  struct LoopInputs {
    const Buffer* fp = nullptr;
    const Buffer* own_energies = nullptr;
    const Buffer* virtual_sites = nullptr;
    /// These two are fixed-point sums in `scatter_format`.
    const Buffer* scattered_forces = nullptr;
    const Buffer* scattered_tallies = nullptr;
    KernelParams scatter_format = {};
    BlockSums* kinetic_sums = nullptr;
    /// `fp` has so many reals for each atom.
    int fp_width = 1;
    /// A first pass may write a list of kernels/neighbor/list_pruned.h, which the loop then reads in place of its own.
    bool writes_pruned_list = false;
    const NeighborList* pruned_list = nullptr;
  };

  virtual void build_lists(Haste haste) { list_.build(haste); }
  /// Launches all the term's passes, of which the pair loop is the last that reads the packed atoms.
  virtual void launch_passes(const Request& request) { packed_.launch_overlapped(pair_loop(request, {})); }
  /// Prepares the pair loop, and returns it for the caller to launch once the ghosts' inputs are on their way.
  OverlappedLaunch pair_loop(const Request& request, LoopInputs inputs);

  /// Returns a kernel that loops over the list with `formula`; see kernels/forces/pair/pair_loop.h.
  geryon::Kernel& loop_kernel(const char* name, const char* file, const char* formula, Tallies tallies,
                              const LoopInputs& inputs);
  KernelParams launch_params(const Request& request) const;
  double loop_bytes() const;
  /// Returns the array for the auxiliary outputs. `update` says what the loop does to the atoms' own torques.
  const Buffer& room_for_aux_outputs(ForceUpdate update = ForceUpdate::add);

  NeighborList list_;
  Potential potential_;
  PairHost* host_ = nullptr;
  /// This is the table that the device has.
  SharedTable parameter_table_;
  Buffer parameters_;
  Buffer tables_;

 private:
  NumberFormat format_of_potential_;
  SharedTable revised_table_;
  std::optional<std::uint64_t> sorts_at_rebuild_;
  KernelParams sent_tables_;
  Buffer self_energies_;
  /// Its step is that of turn 0.
  Noise noise_{};
  PairExtras extras_;
  AtomArray aux_outputs_;
};

}  // namespace mdaccel
