#pragma once

#include <functional>
#include <map>
#include <vector>

#include "lib/output/atom_columns.h"
#include "lib/output/sample_log.h"
#include "lib/step/kept_sums.h"

namespace mdaccel {

/// Reduces each of several per-atom values to one number, as LAMMPS's compute reduce does.
class Reductions {
 public:
  /// Says what each atom contributes, given its value.
  enum class Term { value, square, magnitude };
  enum class Combination { sum, minimum, maximum };

  struct Settings {
    Term term;
    Combination combination;
    /// This is 0 for all atoms.
    int group_bits;
    /// For each value, this is -1, or the index of another: the value is then that of the atom which has the other's
    /// extreme. Of several such atoms, the lowest rank's first is taken. That needs doubles.
    std::vector<int> keys;
  };

  /// Holds one sample's numbers, for which nothing is waited until they are read.
  class Results {
   public:
    /// Returns a value's result over this rank's atoms. An extreme of no atoms is infinite.
    double on_this_rank(int index) const { return signs_.at(index) * readings_.at(index).on_this_rank().front(); }
    /// Returns the number of atoms that have gone into sums, over all ranks. They must call it together.
    double count() const { return readings_.front()[1]; }

   private:
    friend class Reductions;

    std::vector<Reading> readings_;
    std::vector<double> signs_;
  };

  Reductions(StepProgram& program, Atoms& atoms, SampleLog& log, Settings settings);

  /// Records a sample. `select` may add operations that leave some atoms of the group out.
  Results record(const std::vector<Value>& inputs, const std::function<void(Task&)>& select);

 private:
  /// Holds what it takes to find the atom that has an extreme.
  struct Search {
    Search(StepProgram& program, Atoms& atoms) : keys(program, atoms, 1), extreme(program), winner(program) {}

    AtomColumns keys;
    KeptSums extreme;
    KeptSums winner;
  };

  Value term_of(const Value& input) const;

  StepProgram& program_;
  SampleLog& log_;
  Settings settings_;
  std::map<int, Search> searches_;
};

}  // namespace mdaccel
