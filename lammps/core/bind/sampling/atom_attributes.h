// These functions give the attributes that compute property/atom and dump custom name, such as `vx` or `d_spin`.
#pragma once

#include <string>

#include "lammps/core/host/formulas/formula_compiler.h"

namespace mdaccel::lammps {

/// Returns whether these atoms have the attribute, in a form that tasks can read if they have doubles.
bool has_attribute(LAMMPS* lmp, const std::string& name);
/// Returns an attribute for which has_attribute holds.
Value attribute_of_atoms(LAMMPS* lmp, FormulaCompiler& formulas, const std::string& name);

}  // namespace mdaccel::lammps
