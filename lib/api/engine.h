#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "lib/api/styles/potential_recipe.h"
#include "lib/api/topology.h"
#include "lib/forces/bonded/bonded_force.h"
#include "lib/forces/kspace/pppm.h"
#include "lib/system/system.h"
#include "mdaccel/force_calculator.h"

namespace mdaccel {

/// Puts a model's atoms and force field on a device, and keeps its lists. The public classes are built on it.
class Engine {
 public:
  /// Checks the force field, and opens a device. Nothing is loaded yet.
  Engine(Model given, const DeviceRequest& request);
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;

  /// Takes the model's box and arrays afresh, in the context's present precision. A rebuild must follow.
  void load();
  /// Sorts the atoms and builds the lists, in the present box.
  void rebuild(Haste haste = Haste::none);
  /// Has the lists checked before every evaluation, or goes back to the model's settings.
  void check_lists_always();
  void check_lists_as_set() { system.program().schedule.settings = model.neighbors; }
  /// Ends the turn, once the atoms have their positions for the next forces.
  void end_turn() { system.program().end_turn(context.status().step + 1); }
  /// Records the forces of the whole force field.
  void compute_forces(Tallies tallies) { system.compute_forces(tallies, ForceUpdate::overwrite, others_); }
  /// Carries out all recorded work, and throws if a kernel has raised a fault. `more` comes with the same wait.
  void finish(const std::vector<BlockSums*>& more = {});
  /// Returns the totals of the last forces with tallies, which must have been finished.
  ForceTotals totals();
  /// Returns every term of the force field.
  std::vector<ForceTerm*> terms();
  /// Makes the model's positions and velocities current.
  void bring_atoms_to_host();
  /// Returns whether PPPM's mesh was chosen for a box like this one.
  bool mesh_suits(const Box& box) const;
  /// Throws unless the force field can do with this box.
  void check_new_box(const Box& box) const;

  std::size_t atom_count() const { return model.types.size(); }
  const Constraints& constraints() const { return constraints_; }
  long neighbor_builds() const { return neighbor_builds_; }

  /// Its arrays serve as the host's copy of the atoms.
  Model model;
  std::vector<Vec3> forces;

 private:
  // These come before the context, so that a bad model opens no device.
  PotentialRecipe::Parts parts_;
  std::array<BondedTypes, 4> bonded_types_;
  Constraints constraints_;
  SpecialPartners partners_;

 public:
  Context context;
  System system;

 private:
  struct BondedPart {
    BondedPotential potential;
    BondedTerms terms;
    std::unique_ptr<BondedForce> force;
  };

  HostAtoms host_atoms();
  double ewald_cutoff() const;
  void check_parts() const;
  void gather_bonded_parts();
  void add_bonded_part(BondedPotential potential, const Bonded& terms, const std::function<int(std::size_t)>& type_of);
  ListRules list_rules(const PotentialPart& part, const PairForce::CutoffOf& cutoff_of) const;
  void load_pppm();
  void take_box();
  void check_faults();

  /// These two count from 1.
  std::vector<int> types_;
  std::vector<int> ids_;
  std::vector<BondedPart> bonded_;
  std::optional<Pppm> pppm_;
  KSpaceSettings kspace_;
  std::optional<Box> box_of_mesh_;
  std::vector<ForceTerm*> others_;
  long neighbor_builds_ = 0;
};

}  // namespace mdaccel
