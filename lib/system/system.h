#pragma once

#include <array>
#include <memory>
#include <vector>

#include "lib/forces/pair/pair_force.h"
#include "lib/ops/group_reductions.h"

namespace mdaccel {

/// Owns the atoms on the device, their queue of tasks, and the pair terms between them.
class System {
 public:
  System(Context& context, HostAtomsSource host);

  Context& context() { return context_; }
  Atoms& atoms() { return atoms_; }
  PackedAtoms& packed() { return packed_; }
  TaskQueue& tasks() { return tasks_; }
  GroupReductions& group_reductions() { return group_reductions_; }

  /// Queues a task on some groups, or on all atoms for 0, and returns its reductions. `describe` adds its operations.
  template <typename Describe>
  ReductionResult run(int group_bits, const Describe& describe) {
    Task task(context_, group_bits);
    describe(task);
    return tasks_.push(task);
  }

  /// Adds or drops pair terms at the end. Those that stay keep their memory.
  void set_term_count(std::size_t count);
  std::size_t term_count() const { return terms_.size(); }
  PairForce& term(std::size_t index) { return *terms_.at(index); }

  /// Takes the atoms from the host afresh. Each term then needs its potential and list rules, and the system a rebuild.
  void load(const Domain& domain);
  /// Sorts the atoms and builds every list. Returns false, with nothing built, if PackedAtoms::sort does.
  bool rebuild(Wrap wrap);

  /// Computes all pair terms, and overwrites the atoms' forces or adds to them as `update` says. The last term carries
  /// out `stage`. Without any term, overwriting clears the forces.
  void compute_forces(Tallies tallies, ForceUpdate update = ForceUpdate::overwrite, const VerletStage& stage = {});
  /// Adds a term that is not one of the system's own to the atoms' forces.
  void add_forces(ForceTerm& term, Tallies tallies);
  /// Does compute_forces, then add_forces for each of `others`, on a single rank. The last of those may overlap the
  /// rest on the device.
  void compute_forces_with(const std::vector<ForceTerm*>& others, Tallies tallies, ForceUpdate update);
  /// Sends the forces on remote ghosts to their owners, if any of `terms` reaches those. `terms` are all that have
  /// contributed since compute_forces began.
  void return_forces(const std::vector<ForceTerm*>& terms);
  /// Computes any term, and adds it to `host_forces`, which has three numbers for each atom in the host's order.
  /// Returns false, with nothing added, if a float overflowed, and throws on any other fault.
  bool add_term_to(double* host_forces, ForceTerm& term, Tallies tallies);

  /// Returns the earliest fault that a kernel on any rank has raised since the last call. All ranks must call it
  /// together.
  std::optional<Fault> take_fault();
  /// Throws the result of take_fault as a SharedError, if there is one. All ranks must call it together.
  void check_faults();

  /// Carries out `stage` with the stored forces.
  void integrate(const VerletStage& stage);

 private:
  /// Looks up the IDs and types of the packed atoms that the fault names.
  void name_atoms(Fault& fault);

  Context& context_;
  Atoms atoms_;
  PackedAtoms packed_;
  TaskQueue tasks_;
  GroupReductions group_reductions_;
  /// This holds one term's forces on their way to the host.
  AtomArray term_forces_;
  std::vector<std::unique_ptr<PairForce>> terms_;
};

}  // namespace mdaccel
