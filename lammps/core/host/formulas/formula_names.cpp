#include "lammps/core/host/formulas/formula_names.h"

#include <charconv>
#include <map>

#include "group.h"
#include "lammps/core/host/formulas/formula_claims.h"
#include "lammps/core/host/host_regions.h"

namespace mdaccel::lammps {
namespace {

template <typename Number>
std::optional<HostColumn> column_in(const Number* values, int columns, const Term& term) {
  const int column = column_among(term, columns);
  if (column < 0) return std::nullopt;
  return HostColumn{values != nullptr && column > 0 ? values + (column - 1) : values,
                    static_cast<std::size_t>(std::max(columns, 1))};
}

bool take_group(LAMMPS* lmp, const std::string& word, GroupCall& call) {
  return (call.group = lmp->group->find(word)) >= 0;
}

bool take_region(LAMMPS* lmp, const std::string& word, GroupCall& call) {
  call.region = lmp->domain->get_region_by_id(word);
  return call.region != nullptr && region_unsupported_reason(*call.region).empty();
}

}  // namespace

int column_among(const Term& term, int columns) {
  if (term.words.empty()) return columns == 0 ? 0 : -1;
  const std::string& word = term.words.front();
  int column = -1;
  const bool is_number =
      std::from_chars(word.data(), word.data() + word.size(), column).ptr == word.data() + word.size();
  return term.words.size() == 1 && is_number && column >= 1 && column <= columns ? column : -1;
}

bool has_atom_vector(LAMMPS* lmp, const std::string& name) {
  static const claims::Names always{"fx", "fy", "fz", "mass", "type", "vx", "vy", "vz", "x", "y", "z"};
  const LAMMPS_NS::Atom& atom = *lmp->atom;
  if (name == "id" || name == "mol")
    return sizeof(LAMMPS_NS::tagint) == sizeof(int) && (name == "id" ? atom.tag_enable : atom.molecule_flag) != 0;
  return name == "q" ? atom.q_flag != 0 : name == "radius" ? atom.radius_flag != 0 : always.count(name) > 0;
}

std::optional<HostColumn> column_of(LAMMPS* lmp, const Term& term) {
  const std::size_t mark = term.name.find('_');
  if (term.form != Term::Form::name || mark == std::string::npos) return std::nullopt;
  const std::string kind = term.name.substr(0, mark);
  const std::string name = term.name.substr(mark + 1);
  if (kind == "f") {
    const Fix* fix = lmp->modify->get_fix_by_id(name);
    if (fix == nullptr || plain_name(fix->style) != "store/state") return std::nullopt;
    return column_in(fix->size_peratom_cols == 0 ? fix->vector_atom : flat(fix->array_atom), fix->size_peratom_cols,
                     term);
  }
  if (kind != "i" && kind != "d" && kind != "i2" && kind != "d2") return std::nullopt;
  LAMMPS_NS::Atom& atom = *lmp->atom;
  int is_double = 0;
  int columns = 0;
  const int index = atom.find_custom(name.c_str(), is_double, columns);
  if (index < 0) return std::nullopt;
  if (is_double != 0) return column_in(columns == 0 ? atom.dvector[index] : flat(atom.darray[index]), columns, term);
  return column_in(columns == 0 ? atom.ivector[index] : flat(atom.iarray[index]), columns, term);
}

std::string full_name_of(const Term& term) {
  std::string name = term.name;
  for (const std::string& word : term.words) name.append("[").append(word) += ']';
  return name;
}

std::optional<GroupCall> group_function_of(LAMMPS* lmp, const Term& term) {
  using Words = std::vector<std::string>;
  static const Words axes{"x", "y", "z"};
  static const std::map<std::string, Words> components_of{{"angmom", axes},
                                                          {"bound", {"xmin", "xmax", "ymin", "ymax", "zmin", "zmax"}},
                                                          {"charge", {}},
                                                          {"count", {}},
                                                          {"fcm", axes},
                                                          {"gyration", {}},
                                                          {"inertia", {"xx", "yy", "zz", "xy", "xz", "yz"}},
                                                          {"ke", {}},
                                                          {"mass", {}},
                                                          {"omega", axes},
                                                          {"torque", axes},
                                                          {"vcm", axes},
                                                          {"xcm", axes}};
  const auto function = components_of.find(term.name);
  if (term.form != Term::Form::call || function == components_of.end()) return std::nullopt;
  if (term.name == "charge" && lmp->atom->q_flag == 0) return std::nullopt;
  const Words& components = function->second;
  const std::size_t needed = components.empty() ? 1 : 2;
  GroupCall call;
  if (term.words.size() < needed || term.words.size() > needed + 1 || !take_group(lmp, term.words[0], call))
    return std::nullopt;
  if (term.words.size() > needed && !take_region(lmp, term.words.back(), call)) return std::nullopt;
  if (components.empty()) return call;
  const auto component = std::find(components.begin(), components.end(), term.words[1]);
  call.component = static_cast<int>(component - components.begin());
  return component != components.end() ? std::optional(call) : std::nullopt;
}

std::optional<GroupCall> mask_of(LAMMPS* lmp, const Term& term) {
  const bool has_group = term.name == "gmask" || term.name == "grmask";
  const bool has_region = term.name == "rmask" || term.name == "grmask";
  const std::size_t needed = (has_group ? 1 : 0) + (has_region ? 1 : 0);
  GroupCall call;
  const bool is_right = term.form == Term::Form::call && needed > 0 && term.words.size() == needed &&
                        (!has_group || take_group(lmp, term.words.front(), call)) &&
                        (!has_region || take_region(lmp, term.words.back(), call));
  return is_right ? std::optional(call) : std::nullopt;
}

}  // namespace mdaccel::lammps
