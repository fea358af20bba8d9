// These functions give the attributes that compute property/atom and dump custom name, such as `vx` or `d_spin`.
#pragma once

#include <string>
#include <vector>

#include "lammps/core/host/formulas/formula_compiler.h"

namespace mdaccel::lammps {

/// Returns whether these atoms have the attribute, in a form that tasks can read if they have doubles.
bool has_attribute(LAMMPS* lmp, const std::string& name);
/// Returns whether single precision holds the attribute as well as the host does.
bool attribute_fits_float(const std::string& name);
/// Returns an attribute for which has_attribute holds.
Value attribute_of_atoms(LAMMPS* lmp, FormulaCompiler& formulas, const std::string& name);

/// Returns the first `count` per-atom inputs among a command's words, with wildcards such as `c_ID[*]` expanded.
std::vector<std::string> expand_atom_inputs(LAMMPS* lmp, std::vector<std::string> words, std::size_t count);

}  // namespace mdaccel::lammps
