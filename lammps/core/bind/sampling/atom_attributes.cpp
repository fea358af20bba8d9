#include "lammps/core/bind/sampling/atom_attributes.h"

#include <map>

#include "lammps/core/host/formulas/formula_claims.h"
#include "lammps/core/host/host_differences.h"
#include "lib/ops/values/attributes.h"
#include "memory.h"

namespace mdaccel::lammps {
namespace {

// Describes an attribute that is not an atom vector of LAMMPS's formulas.
struct AttributeEntry {
  /// This is null if all atoms have the attribute.
  int LAMMPS_NS::Atom::*flag;
  std::function<Value(LAMMPS*)> value;
};

Value fraction_of_box(LAMMPS* lmp, int axis) {
  using values::BoxShape;
  return values::scaled_coordinate(axis, lmp->domain->triclinic != 0 ? BoxShape::triclinic : BoxShape::orthogonal);
}

// LAMMPS gives a point the diameters 1.
Value3 diameters_of_ellipsoid() {
  Value3 diameters = 2 * values::semiaxes();
  for (Value& diameter : diameters) diameter = calculate("ternary", diameter, diameter, 1);
  return diameters;
}

const std::map<std::string, AttributeEntry>& attribute_table() {
  using LAMMPS_NS::Atom;
  static const auto all = [] {
    std::map<std::string, AttributeEntry> table{
        {"diameter", {&Atom::radius_flag, [](LAMMPS*) { return 2 * values::radius(); }}},
        {"mu", {&Atom::mu_flag, [](LAMMPS*) { return values::dipole_length(); }}},
        {"proc", {nullptr, [](LAMMPS* lmp) { return Value(lmp->comm->me); }}},
        {"quatw", {&Atom::ellipsoid_flag, [](LAMMPS*) { return values::real_orientation(); }}}};
    for (int axis = 0; axis < 3; ++axis) {
      const std::string letter(1, "xyz"[axis]);
      const auto component = [axis](Value3 (*vector)()) { return [axis, vector](LAMMPS*) { return vector()[axis]; }; };
      table[letter + "s"] = {nullptr, [axis](LAMMPS* lmp) { return fraction_of_box(lmp, axis); }};
      table[letter + "su"] = {nullptr,
                              [axis](LAMMPS* lmp) { return fraction_of_box(lmp, axis) + values::image_flags()[axis]; }};
      table[letter + "u"] = {nullptr, component(values::unwrapped_position)};
      table["i" + letter] = {nullptr, component(values::image_flags)};
      table["angmom" + letter] = {&Atom::angmom_flag, component(values::angular_momentum)};
      table["mu" + letter] = {&Atom::mu_flag, component(values::dipole)};
      table["omega" + letter] = {&Atom::omega_flag, component(values::omega)};
      table["shape" + letter] = {&Atom::ellipsoid_flag, component(diameters_of_ellipsoid)};
      table["tq" + letter] = {&Atom::torque_flag, component(values::torque)};
      table[std::string("quat") + "ijk"[axis]] = {&Atom::ellipsoid_flag, component(values::imaginary_orientation)};
    }
    return table;
  }();
  return all;
}

}  // namespace

bool has_attribute(LAMMPS* lmp, const std::string& name) {
  if (has_atom_vector(lmp, name)) return true;
  if (const auto entry = attribute_table().find(name); entry != attribute_table().end()) {
    const auto flag = entry->second.flag;
    if (flag == &LAMMPS_NS::Atom::ellipsoid_flag && differences::has_superellipsoids(*lmp->atom)) return false;
    return flag == nullptr || lmp->atom->*flag != 0;
  }
  const std::optional<Term> term = parse_formula(name);
  return term && column_of(lmp, *term);
}

bool attribute_fits_float(const std::string& name) {
  static const claims::Names vectors{"angmom", "f", "i", "omega", "tq", "v"};
  return name == "type" || name == "proc" || vectors.count(name.substr(0, name.size() - 1)) > 0;
}

Value attribute_of_atoms(LAMMPS* lmp, FormulaCompiler& formulas, const std::string& name) {
  if (has_atom_vector(lmp, name)) return formulas.of_atom_vector(name);
  const auto entry = attribute_table().find(name);
  return entry != attribute_table().end() ? entry->second.value(lmp) : formulas.of_column(parse_formula(name).value());
}

std::vector<std::string> expand_atom_inputs(LAMMPS* lmp, std::vector<std::string> words, std::size_t count) {
  std::vector<char*> given;
  given.reserve(words.size());
  for (std::string& word : words) given.push_back(word.data());
  char** found = nullptr;
  const int size =
      LAMMPS_NS::utils::expand_args(FLERR, static_cast<int>(given.size()), given.data(), /*mode=*/1, found, lmp);
  std::vector<std::string> inputs(found, found + std::min<std::size_t>(size, count));
  if (found == given.data()) return inputs;
  for (int k = 0; k < size; ++k) delete[] found[k];
  lmp->memory->sfree(found);
  return inputs;
}

}  // namespace mdaccel::lammps
