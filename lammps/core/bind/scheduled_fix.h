// A fix tells a resident run through these two interfaces how little of it the fix needs.
#pragma once

#include "lammps/core/host/host.h"

namespace mdaccel::lammps {

/// A fix derives from this if some of its hooks need the atoms, or a wait for the device, only on steps that `nevery`
/// alone does not tell.
class ScheduledFix {
 public:
  // LAMMPS's destructors may throw.
  virtual ~ScheduledFix() noexcept(false) {}  // NOLINT(modernize-use-equals-default)

  /// Returns the hooks that are not due on every step.
  virtual int rare_hooks() const = 0;
  /// Returns those of them that are due on this step.
  virtual int hooks_due(bigint step) const = 0;
  /// Is called in place of a hook that is not due. The host may be ahead of the device, and has no current positions,
  /// velocities or forces.
  virtual void pass(int /*hook*/) {}
  /// Returns whether the members of a dynamic group, given by the fix behind it, change only when this fix's post_force
  /// is due.
  virtual bool alone_changes(Fix& /*group*/) const { return false; }

  /// The run notes here the last step on which anything forced a rebuild.
  bigint last_forced_rebuild = -1;
};

/// Marks a fix on the host that itself copies the few atoms that it names. It gets only the map from IDs to atoms.
struct NamedAtomsFix {};

/// A fix derives from this if only some of its settings have the trait FixTrait::picks_atoms_by_order.
struct MayGoByOrder {
  bool goes_by_order = false;
};

}  // namespace mdaccel::lammps
