#pragma once

#include <string>
#include <vector>

#include "lammps/core/bind/sampling/sampler.h"
#include "lib/output/tallies/tally_sum.h"

namespace mdaccel::lammps {

/// Finds the force styles and fixes that the keywords of compute pe/atom or stress/atom select, and has their per-atom
/// tallies added up.
class TalliedTerms {
 public:
  /// Takes keywords such as `bond` or `virial`. Without any, everything counts.
  TalliedTerms(LAMMPS* lmp, Sampler& sampler, TallyKind kind, std::vector<std::string> keywords);

  bool includes(const std::string& keyword) const;
  /// Returns whether the present state of the atoms is new, and records the sum for it if so.
  bool renew();
  /// Returns a column of that sum, from 0, in energy units.
  Value value(int column) { return sum_.value(column); }

 private:
  void add_fix(Fix& fix);

  LAMMPS* lmp_;
  Sampler& sampler_;
  TallyKind kind_;
  std::vector<std::string> keywords_;
  std::vector<TermSlot> slots_;
  TallySum sum_;
  std::optional<std::uint64_t> revision_;
};

}  // namespace mdaccel::lammps
