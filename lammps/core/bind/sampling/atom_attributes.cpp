#include "lammps/core/bind/sampling/atom_attributes.h"

#include "lib/ops/values/sources.h"

namespace mdaccel::lammps {
namespace {

bool is_unwrapped_coordinate(const std::string& name) { return name == "xu" || name == "yu" || name == "zu"; }

}  // namespace

bool has_attribute(LAMMPS* lmp, const std::string& name) {
  if (has_atom_vector(lmp, name) || is_unwrapped_coordinate(name)) return true;
  const std::optional<Term> term = parse_formula(name);
  return term && column_of(lmp, *term);
}

Value attribute_of_atoms(LAMMPS* lmp, FormulaCompiler& formulas, const std::string& name) {
  if (has_atom_vector(lmp, name)) return formulas.of_atom_vector(name);
  if (is_unwrapped_coordinate(name)) return values::unwrapped_position()[name[0] - 'x'];
  return formulas.of_column(parse_formula(name).value());
}

}  // namespace mdaccel::lammps
