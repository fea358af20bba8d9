#pragma once

#include <optional>
#include <set>
#include <vector>

#include "lammps/core/bind/placement.h"
#include "lammps/core/bind/sampling/sampler.h"

namespace mdaccel::lammps {

/// Follows a fix's inputs through their variables, and records all that they read of the device, so that LAMMPS can
/// evaluate them later.
class SamplePlan {
 public:
  /// Plans for the run under way. `inputs` are the words that the fix evaluates.
  SamplePlan(LAMMPS* lmp, Sampler& sampler, const std::vector<Word>& inputs);

  /// Returns whether every input can be replayed.
  bool is_possible() const { return is_possible_; }
  /// Records this step's sample, and has the next tallies made on `next_step`. Returns nothing if this step lacks a
  /// tally that the sample needs.
  std::optional<std::vector<Replay>> record(bigint next_step);

 private:
  bool take_words(const std::vector<Word>& words);
  bool take_reference(const std::string& word);
  bool take_keyword(const std::string& keyword);
  bool take_variable(int index);
  bool take_fix(Fix& fix);
  bool take_compute(Compute* compute);
  bool take_pressure(Compute& pressure);
  Replay record_probes();

  LAMMPS* lmp_;
  Sampler& sampler_;
  const Placement& placement_;
  std::set<int> variables_;
  std::set<std::size_t> probes_;
  std::vector<Replayable*> styles_;
  std::vector<Compute*> pressures_;
  std::vector<Compute*> energies_;
  bool is_possible_;
};

}  // namespace mdaccel::lammps
