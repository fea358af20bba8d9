#pragma once

#include <vector>

#include "lib/bonded_potential.h"
#include "lib/force_term.h"

namespace mdaccel {

struct BondedTerms {
  /// For each term: its type from 0, then its corners' atoms in the host's order.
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

  int receivers() const override { return reaches_ghosts_ ? atoms_.total() : atoms_.owned(); }
  void compute(Buffer& forces, bool adds, Tallies tallies) override;

 private:
  const char* formula_ = nullptr;
  int corners_ = 0;
  bool joins_ends_ = false;
  bool reaches_ghosts_ = true;
  std::size_t count_ = 0;
  std::size_t slots_ = 0;
  Buffer parameters_;
  Buffer table_;
  Buffer terms_;
  Buffer starts_;
  Buffer shares_;
  Buffer tally_shares_;
};

}  // namespace mdaccel
