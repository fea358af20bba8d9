// These functions look up what the names in a formula stand for.
#pragma once

#include <variant>

#include "lammps/core/host/formulas/formula.h"
#include "lammps/core/host/host.h"
#include "region.h"

namespace mdaccel::lammps {

/// Returns whether the name is that of an atom vector, such as `vx`, which these atoms have in a form for the device.
bool has_atom_vector(LAMMPS* lmp, const std::string& name);

/// Returns whether the name is one of the two thermo keywords that are found from the atoms' forces.
inline bool is_force_norm(const std::string& name) { return name == "fmax" || name == "fnorm"; }

/// Returns the column that a name asks for, from 1: 0 without brackets, and -1 for any but one of `columns`.
int column_among(const Term& term, int columns);

/// Points to a number for each owned atom, in an array of ints or of doubles.
struct HostColumn {
  std::variant<const int*, const double*> first;
  std::size_t stride;

  double of_atom(int atom) const {
    return std::visit([&](const auto* values) -> double { return values[atom * stride]; }, first);
  }
};

/// Returns where the values are now, for a term that names a per-atom array which only the host changes: a custom
/// property, or an output of fix store/state.
std::optional<HostColumn> column_of(LAMMPS* lmp, const Term& term);
/// Returns a name with what it has in brackets.
std::string full_name_of(const Term& term);

/// Holds the arguments of a group function or a mask.
struct GroupCall {
  /// This is the index of the group.
  int group = 0;
  /// This is the index of a word such as `y` or `zmax` among the function's results.
  int component = 0;
  LAMMPS_NS::Region* region = nullptr;
};

/// These two return the arguments of a call, or nothing unless all are right and the device can test the region.
std::optional<GroupCall> group_function_of(LAMMPS* lmp, const Term& term);
std::optional<GroupCall> mask_of(LAMMPS* lmp, const Term& term);

}  // namespace mdaccel::lammps
