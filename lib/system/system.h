#pragma once

#include <array>
#include <memory>
#include <typeinfo>
#include <vector>

#include "lib/forces/pair/scaled_term.h"
#include "lib/step/group_reductions.h"
#include "lib/system/box_passenger.h"

namespace mdaccel {

/// Says whether a term's totals count in the energy and virial that minimizers and barostats add up on the device.
enum class Totals { counted, apart };

/// Owns the atoms on the device, the program of their steps, and the pair terms between them.
class System {
 public:
  System(Context& context, HostAtomsSource host);

  Context& context() { return context_; }
  Atoms& atoms() { return atoms_; }
  PackedAtoms& packed() { return packed_; }
  StepProgram& program() { return program_; }
  GroupReductions& group_reductions() { return group_reductions_; }

  /// Records a task on some groups, or on all atoms for 0, and returns its reductions. `describe` adds its operations.
  template <typename Describe>
  ReductionResult run(int group_bits, const Describe& describe) {
    Task task(context_, group_bits);
    describe(task);
    return program_.add(std::move(task));
  }

  /// Has all that travels with the box follow a change of it; see BoxPassenger.
  template <typename... Change>
  void carry_passengers(const Change&... change) {
    for (BoxPassenger* passenger : box_passengers) passenger->follow_box(change...);
  }
  /// These enter and remove themselves.
  std::vector<BoxPassenger*> box_passengers;

  /// Adds or drops pair terms at the end. Those that stay keep their memory.
  void set_term_count(std::size_t count);
  std::size_t term_count() const { return terms_.size(); }
  PairForce& term(std::size_t index) { return *terms_.at(index); }

  /// Returns the term at `index`, which is replaced first unless it is of this very class.
  template <typename Term>
  Term& place_term(std::size_t index) {
    std::unique_ptr<PairForce>& place = terms_.at(index);
    if (const PairForce& present = *place; typeid(present) != typeid(Term))
      place = std::make_unique<Term>(context_, atoms_, packed_);
    return static_cast<Term&>(*place);
  }
  /// Does place_term with the class whose passes the potential needs.
  PairForce& place_term_for(std::size_t index, const PairPotential& potential);

  /// Sets a factor for each pair term, for the forces that are recorded from now on. An empty list stands for none.
  void scale_terms(std::vector<double> factors) { factors_ = std::move(factors); }
  /// Returns what holds a pair term's tallies as they count in the sum of all terms, and so with its factor.
  ForceTerm& counted_term(std::size_t index) {
    return factors_.empty() ? static_cast<ForceTerm&>(term(index)) : scaled_term(index);
  }

  /// Takes the atoms from the host afresh. Each term then needs its potential, and the system a rebuild.
  void load(const Domain& domain, KernelChoice choice = KernelChoice::anew);
  /// Sorts the atoms and builds every list. Returns false, with nothing built, if PackedAtoms::sort does.
  bool rebuild(Wrap wrap, Haste haste = Haste::none);
  /// Gives the host what the pair terms keep for it, such as the histories of contacts.
  void return_to_host();

  /// Records a stage that computes all pair terms and then `others`. It overwrites the atoms' forces or adds to them,
  /// as `update` says. Without any term, overwriting clears them. The last of `others` may overlap the rest on the
  /// device.
  void compute_forces(Tallies tallies, ForceUpdate update = ForceUpdate::overwrite,
                      const std::vector<ForceTerm*>& others = {});
  /// Records a stage that adds another term to the atoms' forces.
  void add_forces(ForceTerm& term, Tallies tallies, Totals totals = Totals::counted);
  /// Records a stage that clears the forces on remote ghosts, for a term that follows other work than the forces.
  void clear_remote_forces();
  /// Records a stage that sends the forces on remote ghosts to their owners, if a term since compute_forces has reached
  /// those.
  void return_forces();
  /// Returns the sums of energy and virial that the counted terms since compute_forces leave.
  const std::vector<BlockSums*>& tallied_sums() const { return tallied_sums_; }
  /// Counts six sums of a task as a part of the present step's virial.
  void add_virial(const ReductionResult& virial) { task_virials_.push_back(virial); }
  /// These two return the inputs that add up the present step's virial and energy, from an operation's sum number
  /// `target` on.
  std::vector<SumInput> virial_inputs(int target) const;
  std::vector<SumInput> energy_inputs(int target) const;
  /// Carries out all recorded work, and fetches the sums of all terms and `more` with the same wait.
  void fetch_sums(const std::vector<BlockSums*>& more = {});
  /// Forgets the last step's terms, whose owners may go away between runs.
  void forget_sums();
  /// Returns whether a pair force can be too large for the present precision, but not for doubles.
  bool can_overflow() const;
  /// Returns whether a pair term reads velocities. Only such a term has noise, which depends on the step and its
  /// length.
  bool has_dissipative_term() const;

  /// Records one half of velocity Verlet. Where it directly follows the pair forces, their kernel carries it out.
  void integrate(const Integration& integration, Half half);
  /// Does the same only if the pair loop can, and returns whether it can. Unless `kinetic_sums` is null, it gets the
  /// sum of m v^2 over the integrated atoms.
  bool integrate_in_pair_loop(const Integration& integration, Half half, BlockSums* kinetic_sums);

  /// Runs `work` only to have its kernels compiled together; see geryon::Device::rehearse. The host's arrays must be
  /// current, and stay as they are. The atoms must be loaded again afterwards.
  void rehearse(const std::function<void()>& work, const std::function<void(int programs)>& when_slow);
  /// Asks for the kernels of add_term_to, in a rehearsal.
  void rehearse_term(ForceTerm& term, Tallies tallies);

  /// Computes any term, and adds it to `host_forces`, which has three numbers for each atom in the host's order.
  /// Returns false, with nothing added, if a float overflowed, and throws on any other fault.
  bool add_term_to(double* host_forces, ForceTerm& term, Tallies tallies);

  /// Returns the earliest fault that a kernel on any rank has raised since the last call. All ranks must call it
  /// together.
  std::optional<Fault> take_fault();
  /// Throws the result of take_fault as a SharedError, if there is one. All ranks must call it together.
  void check_faults();
  /// Throws a fault that ends the run.
  [[noreturn]] void fail(const Fault& fault);
  /// Returns the step of the last such fault, and forgets it.
  std::optional<std::int64_t> take_step_of_failure() { return std::exchange(step_of_failure_, std::nullopt); }

 private:
  class ForceStage;

  /// Returns the cutoff of most atoms if a few are far larger, and otherwise 0.
  double usual_cutoff();
  ScaledTerm& scaled_term(std::size_t index);
  void launch_pair_terms(Tallies tallies, ForceUpdate update, const VerletStage& stage,
                         const std::vector<double>& factors);
  void launch_term(ForceTerm& term, Tallies tallies);
  void note_term(ForceTerm& term, Tallies tallies, Totals totals = Totals::counted);
  void zero_remote_rows(Buffer& forces);
  /// Looks up the IDs and types of the packed atoms that the fault names.
  void name_atoms(Fault& fault);

  Context& context_;
  Atoms atoms_;
  PackedAtoms packed_;
  StepProgram program_;
  GroupReductions group_reductions_;
  /// This holds one term's forces on their way to the host.
  AtomArray term_forces_;
  std::vector<std::unique_ptr<PairForce>> terms_;
  std::vector<double> factors_;
  std::vector<std::unique_ptr<ScaledTerm>> scaled_terms_;
  std::vector<BlockSums*> tallied_sums_;
  std::vector<ReductionResult> task_virials_;
  std::vector<BlockSums*> sums_apart_;
  std::optional<std::int64_t> step_of_failure_;
  bool has_remote_forces_ = false;
};

}  // namespace mdaccel
