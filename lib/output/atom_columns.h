#pragma once

#include <vector>

#include "lib/step/step_program.h"

namespace mdaccel {

/// Holds a few results for each atom, as accums in the host's order. They last until the atoms next move.
class AtomColumns {
 public:
  AtomColumns(StepProgram& program, Atoms& atoms, int width);

  int width() const { return width_; }
  /// Records the tasks that fill the columns with these values, for the atoms of some groups or for all with 0. The
  /// other atoms' rows are then undefined.
  void store(const std::vector<Value>& values, int group_bits = 0);
  /// Returns a column, from 0, for later tasks.
  Value value(int column);
  /// Returns the array, for a stage that fills it. Such a stage claims it both when it is recorded and when it is
  /// launched.
  Field& field() { return field_; }
  /// Waits for the columns, and returns them row by row.
  const std::vector<double>& on_host();

 private:
  StepProgram& program_;
  Atoms& atoms_;
  int width_;
  std::vector<double> host_;
  Field field_;
};

}  // namespace mdaccel
