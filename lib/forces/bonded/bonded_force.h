#pragma once

#include <vector>

#include "lib/atoms/local_topology.h"
#include "lib/forces/bonded/bonded_potential.h"
#include "lib/forces/force_term.h"

namespace mdaccel {

struct BondedTerms {
  /// For each term: its type from 0, its corners' atoms in the host's order, and a word that means nothing.
  std::vector<int> rows;
  /// Otherwise the host's ghosts get nothing, and a term counts in the totals by its share of owned atoms.
  bool reaches_ghosts = true;
};

/// One potential for bonds, angles, dihedrals or impropers on the device.
class BondedForce : public ForceTerm {
 public:
  using ForceTerm::ForceTerm;

  /// Both hold until the atoms are loaded again. The potential comes first.
  void set_potential(const BondedPotential& potential);
  void set_terms(const BondedTerms& terms);

  /// The same for several ranks, after a load and after each migration. The rows have IDs for the corners, and end in
  /// their holder's; see LocalTopology. The result is the IDs of a term that lacks an atom and is left out, if there is
  /// one.
  std::vector<int> follow_atoms(const std::vector<int>& added, Arrival arrival);

  bool reaches_remote() const override { return reaches_ghosts_; }
  void compute(Buffer& forces, ForceUpdate update, Tallies tallies) override;

 private:
  void check_size(std::size_t terms) const;
  void assign_slots(const Buffer& rows, std::size_t terms);
  /// Does so once after each sort.
  void choose_images();

  LocalTopology local_{context_, atoms_, packed_};
  PrefixSum prefix_sum_{context_};
  const char* formula_ = nullptr;
  int num_atoms_ = 0;
  bool joins_ends_ = false;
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
};

}  // namespace mdaccel
