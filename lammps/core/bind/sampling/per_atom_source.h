#pragma once

#include <optional>
#include <string>

#include "lammps/core/host/host.h"
#include "lib/ops/values/value.h"

namespace mdaccel::lammps {

class DataMaskSurvey;
class Sampler;

/// A compute or fix derives from this if tasks can read its per-atom output.
class PerAtomSource {
 public:
  // LAMMPS's destructors may throw.
  virtual ~PerAtomSource() noexcept(false) {}  // NOLINT(modernize-use-equals-default)

  /// Returns whether the device has the output in the run that is being planned.
  virtual bool has_atom_values(const DataMaskSurvey& survey) const = 0;
  /// Records any work that the output needs, and returns one column of it, from 0. The value may read two arrays at
  /// most. That of a compute need not be 0 outside its group.
  virtual Value atom_value(Sampler& sampler, int column) = 0;
};

/// Names one column of a compute's or a fix's per-atom output.
struct SourceColumn {
  PerAtomSource* source;
  /// One of these two is null.
  Compute* compute;
  Fix* fix;
  int column;
};

/// Returns what a word such as `c_ID[2]` names, if that is a column of a PerAtomSource.
std::optional<SourceColumn> source_named_by(LAMMPS* lmp, const std::string& word);

}  // namespace mdaccel::lammps
