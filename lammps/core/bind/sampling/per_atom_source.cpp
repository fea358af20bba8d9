#include "lammps/core/bind/sampling/per_atom_source.h"

#include "lammps/core/host/formulas/formula_names.h"

namespace mdaccel::lammps {
namespace {

template <typename Style>
std::optional<SourceColumn> column_of_source(Style* style, const Term& term) {
  auto* source = dynamic_cast<PerAtomSource*>(style);
  if (source == nullptr || style->peratom_flag == 0) return std::nullopt;
  const int column = column_among(term, style->size_peratom_cols);
  if (column < 0) return std::nullopt;
  return SourceColumn{source, dynamic_cast<Compute*>(source), dynamic_cast<Fix*>(source), std::max(column - 1, 0)};
}

}  // namespace

std::optional<SourceColumn> source_named_by(LAMMPS* lmp, const std::string& word) {
  const std::optional<Term> term = parse_formula(word);
  if (!term || term->form != Term::Form::name) return std::nullopt;
  if (word.rfind("c_", 0) == 0) return column_of_source(lmp->modify->get_compute_by_id(term->name.substr(2)), *term);
  if (word.rfind("f_", 0) == 0) return column_of_source(lmp->modify->get_fix_by_id(term->name.substr(2)), *term);
  return std::nullopt;
}

}  // namespace mdaccel::lammps
