#pragma once

#include <vector>

#include "lib/atoms/local_topology.h"
#include "lib/forces/bonded/bonded_potential.h"
#include "lib/forces/force_term.h"

namespace mdaccel {

/// Lists the bonds, angles, dihedrals, impropers or cross terms of one potential.
struct BondedTerms {
  /// Each term has a row: its type from 0, its atoms as indices in the host's order, and a word that is not used.
  std::vector<int> rows;
  /// If this is false, the host's ghosts get no force, and a term counts in the totals by its fraction of owned atoms.
  bool reaches_ghosts = true;
};

/// Computes one potential for bonds, angles, dihedrals, impropers or CMAP's cross terms on the device.
class BondedForce : public ForceTerm {
 public:
  using ForceTerm::ForceTerm;

  /// Sets the formula and its parameters, which hold until the atoms are loaded again.
  void set_potential(const BondedPotential& potential);
  /// Sets the terms of the potential, which must be set already. They hold until the atoms are loaded again.
  void set_terms(const BondedTerms& terms);

  /// Takes the place of set_terms on several ranks. The rows name atoms by ID, and end in the ID of the term's owner;
  /// see LocalTopology. Returns the IDs of a term that lacks an atom and is left out, if there is one.
  std::vector<int> set_local_terms(const std::vector<int>& rows);
  /// Sends those terms after their owners, which is due after each migration. It returns the same.
  std::vector<int> follow_migration();

  bool reaches_remote() const override { return reaches_ghosts_; }
  void compute(Buffer& forces, ForceUpdate update, Tallies tallies) override;
  /// Does `earlier`, and then adds the forces of one or more potentials to the atoms' in order, with one launch to
  /// collect them. Their terms may be evaluated beside `earlier`. It cannot tally for each atom.
  static void add_together(const Work& earlier, const std::vector<BondedForce*>& terms, Tallies tallies);

  /// If this is set, a rehearsal asks for the kernels even while there are no terms.
  bool may_gain_terms = false;

 private:
  /// The kernel collect_several_forces takes so many potentials.
  static constexpr std::size_t most_collected_together = 6;

  void check_size(std::size_t terms) const;
  /// Gives each atom of each term a slot for its partial force; see kernels/forces/bonded/slots.cl.
  std::vector<int> take_local_terms();
  void assign_slots(const Buffer& rows, std::size_t terms);
  /// Chooses the periodic image of each atom of each term, once after each sort.
  void choose_images();
  /// Holds the atoms' arrays that the terms read.
  struct Inputs {
    const Buffer& positions;
    const Buffer& types;
    const Buffer& ids;
    const Buffer& charges;
  };
  /// Brings those up to date. A rank without terms takes part in the exchanges too.
  Inputs inputs();
  /// Leaves each term's forces in its slots, and returns whether there are any terms.
  bool compute_partial_forces(Tallies tallies);
  void collect(Buffer& forces, ForceUpdate update, Tallies tallies);
  static void collect_together(const std::vector<BondedForce*>& terms, Buffer& forces);
  /// Returns the size of a PackedForce; see kernels/forces/bonded/packed_force.h.
  std::size_t partial_force_bytes() const { return context_.format().precision == Precision::full ? 24 : 16; }

  LocalTopology local_{context_, atoms_, packed_};
  PrefixSum prefix_sum_{context_};
  const char* formula_ = nullptr;
  int num_atoms_ = 0;
  bool joins_ends_ = false;
  bool reads_charges_ = false;
  bool reaches_ghosts_ = true;
  std::size_t count_ = 0;
  std::size_t slots_ = 0;
  Buffer parameters_;
  Buffer table_;
  Buffer terms_;
  std::optional<std::uint64_t> generation_of_terms_;
  Buffer places_;
  std::optional<std::uint64_t> sorts_at_choice_;
  Buffer counts_;
  Buffer starts_;
  Buffer partial_forces_;
  Buffer partial_tallies_;
  Buffer partial_centroids_;
};

}  // namespace mdaccel
