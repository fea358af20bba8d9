#pragma once

#include <vector>

#include "kernels/forces/bonded/restraint_records.h"
#include "lib/forces/force_term.h"
#include "lib/step/step_program.h"

namespace mdaccel {

/// Holds a Restraint in doubles and the host's units.
using HostRestraint = Restraint<double, double, double>;

/// Computes restraints on distances, angles and dihedrals of named atoms; see kernels/forces/bonded/restraints.cl. They
/// have no virial and no per-atom tallies.
///
/// As in LAMMPS, a rank that evaluates a restraint counts its whole energy, and gives forces to its own atoms alone.
class Restraints : public ForceTerm {
 public:
  /// Says which ranks evaluate a restraint, as LAMMPS's newton_bond on and off do.
  enum class EvaluatedBy { owner_of_second_atom, owners_of_first_three };

  Restraints(Context& context, Atoms& atoms, PackedAtoms& packed, StepProgram& program)
      : ForceTerm(context, atoms, packed), program_(program) {}

  /// Sets the restraints, which name their atoms by ID. They hold until the atoms are loaded again or migrate. Returns
  /// the IDs of a restraint that this rank must evaluate and that lacks an atom, if there is one. All ranks must call
  /// it together.
  std::vector<int> set(const std::vector<HostRestraint>& restraints, EvaluatedBy ranks);
  /// Records how far into the run the turn that is being recorded lies. Without any call, the ramps stay at their
  /// starts.
  void follow(const Progress& progress);

  /// Adds the forces, and always leaves the totals. `update` must be `add`.
  void compute(Buffer& forces, ForceUpdate update, Tallies tallies) override;
  /// Returns this rank's energy of one kind of restraint, such as RESTRAIN_BOND. The last compute must have been
  /// launched.
  double energy_of(int kind) { return parts_.result(kind); }

 private:
  geryon::Kernel& kernel(const char* name) { return context_.kernel(name, {"kernels/forces/bonded/restraints.cl"}); }
  /// Returns four indices in the host's order for each restraint, with -1 for an atom that this rank does not have.
  std::vector<int> find_atoms(const std::vector<HostRestraint>& restraints);

  StepProgram& program_;
  /// This is the progress of the stage that is being launched.
  RunProgress<double, double, double> run_{};
  std::optional<std::uint64_t> generation_;
  std::size_t restrained_atoms_ = 0;
  Buffer found_;
  Buffer restraints_;
  Buffer starts_;
  Buffer ends_;
  BlockSums parts_{context_};
};

}  // namespace mdaccel
