#include "lammps/core/host/formulas/formula_catalog.h"

#include "input.h"
#include "lammps/core/host/formulas/formula_claims.h"
#include "lammps/core/host/formulas/formula_names.h"
#include "lammps/core/host/host_regions.h"
#include "lib/ops/values/value.h"
#include "variable.h"

namespace mdaccel::lammps {
namespace {

// A task's kernel has room for so many arrays of formulas.
constexpr std::size_t most_arrays_of_formulas = 4;
// A probe counts as so many terms, which bounds the room that their sums take.
constexpr std::size_t size_of_probe = 20;

}  // namespace

void FormulaInputs::add(const FormulaInputs& other) {
  words.insert(words.end(), other.words.begin(), other.words.end());
  regions.insert(regions.end(), other.regions.begin(), other.regions.end());
  columns.insert(other.columns.begin(), other.columns.end());
  sources.insert(other.sources.begin(), other.sources.end());
  probes.insert(other.probes.begin(), other.probes.end());
}

bool FormulaInputs::fits_one_task() const {
  std::set<std::string> styles;
  for (const std::string& source : sources) styles.insert(source.substr(0, source.find('[')));
  return columns.size() + styles.size() <= most_arrays_of_formulas;
}

// Turns one variable's terms into parts. It takes only what LAMMPS plainly accepts, and so leaves most errors to
// LAMMPS.
class FormulaCatalog::Resolver {
 public:
  Resolver(FormulaCatalog& catalog, Definition& owner)
      : catalog_(catalog), lmp_(catalog.lmp_), owner_(owner), is_per_atom_(owner.style == "atom") {}

  Part resolve(const Term& term) {
    Part part;
    part.term = &term;
    if (++owner_.size > most_terms) refuse("the number of terms");
    if (!owner_.obstacle.empty()) return part;
    if (term.form == Term::Form::number) return part;
    if (catalog_.probe_of(term, owner_)) {
      take_probe(part);
    } else if (term.form == Term::Form::name) {
      take_name(part);
    } else {
      take_function(part);
    }
    return part;
  }

 private:
  using Role = Part::Role;

  void refuse(const std::string& cause) {
    if (owner_.obstacle.empty()) owner_.obstacle = cause;
  }

  void give_to_host(Part& part, bool has_needs = true) {
    FormulaInputs inputs;
    part = {
        Role::from_host, part.term, {}, catalog_.rewrite(*part.term, owner_, part.term->start, part.term->end, inputs)};
    if (has_needs) owner_.inputs.add(inputs);
  }

  void make_per_atom(Part& part, Role role) {
    if (!is_per_atom_) refuse(part.term->name);
    part.role = role;
    part.is_per_atom = part.reads_device = true;
  }

  void take_probe(Part& part) {
    // The host has the eigenvectors that omega may need.
    if (catalog_.reach_ != Reach::scalars || part.term->name == "omega") return give_to_host(part);
    part.role = Role::probe;
    part.reads_device = true;
    part.variable = catalog_.variable_named_by(part.term->name);
    owner_.size += size_of_probe + (part.variable >= 0 ? catalog_.definition(part.variable).size : 0);
    owner_.inputs.add(catalog_.probes_[catalog_.probe_of(*part.term, owner_).value()].inputs);
  }

  void take_name(Part& part) {
    static const claims::Names clocks{"elaplong", "elapsed", "step", "time"};
    static const claims::Names of_box{"lx", "ly",  "lz",  "vol", "xhi", "xlo", "xy",
                                      "xz", "yhi", "ylo", "yz",  "zhi", "zlo"};
    const Term& term = *part.term;
    const std::string& name = term.name;
    if (name.rfind("v_", 0) == 0) return take_variable(part);
    if (is_per_atom_ && is_reference(name) && catalog_.is_source_(full_name_of(term))) {
      owner_.inputs.sources.insert(full_name_of(term));
      return make_per_atom(part, Role::source);
    }
    if (is_per_atom_ && column_of(lmp_, term)) {
      owner_.inputs.columns.insert(full_name_of(term));
      return make_per_atom(part, Role::column);
    }
    if (is_reference(name) && !is_per_atom_) return give_to_host(part);
    if (!term.words.empty()) return refuse(full_name_of(term));
    if (has_atom_vector(lmp_, name)) {
      if (name == "mol") owner_.inputs.columns.insert(name);
      return make_per_atom(part, Role::atom_vector);
    }
    if (claims::constants().count(name) + claims::thermo_keywords().count(name) == 0) return refuse(name);
    const bool is_box = of_box.count(name) > 0;
    const bool box_is_on_device = is_box && lmp_->domain->box_change != 0 && catalog_.reach_ == Reach::scalars;
    give_to_host(part, !is_box || (lmp_->domain->box_change != 0 && !box_is_on_device));
    if (box_is_on_device) part.role = Role::box;
    if (clocks.count(name) > 0) part.role = Role::clock;
    part.reads_device = part.role == Role::box;
    part.reads_clock = part.role == Role::clock;
  }

  void take_variable(Part& part) {
    const Term& term = *part.term;
    const int index = catalog_.variable_named_by(term.name);
    if (index < 0) return refuse(term.name);
    const Definition& named = catalog_.definition(index);
    const bool is_indexed = !term.words.empty();
    const bool is_per_atom = lmp_->input->variable->atomstyle(index) != 0;
    if (is_indexed != (named.style == "vector") || term.words.size() > 1 || (is_per_atom && !is_per_atom_))
      return refuse(full_name_of(term));
    if (!catalog_.is_compiled(index)) return is_per_atom ? refuse(term.name) : give_to_host(part);
    const Part& root = named.compiled.value();
    part = {Role::variable, &term, {}, term.name, index, root.is_per_atom, root.reads_device, root.reads_clock};
    owner_.size += named.size;
    owner_.size > most_terms ? refuse("the number of terms") : owner_.inputs.add(named.inputs);
  }

  void take_function(Part& part) {
    static const claims::Names motions{"cwiggle", "ramp", "swiggle", "vdisplace"};
    const Term& term = *part.term;
    if (const std::optional<GroupCall> mask = mask_of(lmp_, term)) {
      if (mask->region != nullptr) owner_.inputs.regions.push_back(mask->region);
      return make_per_atom(part, Role::mask);
    }
    if (term.name == "label2type") return give_to_host(part, /*has_needs=*/false);
    for (const Term& operand : term.operands) {
      const Part& inner = part.operands.emplace_back(resolve(operand));
      part.is_per_atom = part.is_per_atom || inner.is_per_atom;
      part.reads_device = part.reads_device || inner.reads_device;
      part.reads_clock = part.reads_clock || inner.reads_clock;
    }
    const auto math = claims::math_functions().find(term.name);
    bool is_taken =
        term.form == Term::Form::operation ||
        (math != claims::math_functions().end() ? math->second == term.operands.size() : term.words.size() == 1);
    if (find_arithmetic(term.name) != nullptr) {
      part.role = Role::arithmetic;
      // LAMMPS takes a per-atom branch for 0 if the condition is not per-atom.
      is_taken = is_taken && (term.name != "ternary" || part.operands[0].is_per_atom || !part.is_per_atom);
    } else if (motions.count(term.name) > 0) {
      part.role = Role::motion_in_time;
      part.reads_clock = true;
      is_taken = is_taken && (term.name == "ramp" || lmp_->modify->get_fix_by_style("dt/reset").empty());
    } else {
      // In an atom-style formula, each atom would draw from the CPU's one stream.
      const bool draws = is_per_atom_ && (term.name == "random" || term.name == "normal");
      const bool gives_vector = term.name == "sort" || term.name == "rsort";
      is_taken =
          is_taken && claims::plain_functions().count(term.name) > 0 && !draws && !gives_vector && !part.is_per_atom;
      give_to_host(part);
    }
    if (!is_taken) refuse(term.name + "()");
  }

  FormulaCatalog& catalog_;
  LAMMPS* lmp_;
  Definition& owner_;
  bool is_per_atom_;
};

int FormulaCatalog::variable_named_by(const std::string& word) const {
  return word.rfind("v_", 0) == 0 ? lmp_->input->variable->find(word.c_str() + 2) : -1;
}

// A variable that refers to itself finds an entry that is not compiled yet, and so is left to LAMMPS.
const Definition& FormulaCatalog::definition(int index) {
  const auto [entry, is_new] = definitions_.try_emplace(index);
  Definition& found = entry->second;
  if (!is_new) return found;
  static_cast<VariableText&>(found) = text_of_variable(lmp_, index);
  const bool can_compile = found.style == "equal" || found.style == "atom";
  const Temporarily deeper(depth_, depth_ + 1);
  if (reach_ == Reach::none || depth_ > deepest_nesting || (!can_compile && found.style != "vector")) return found;
  found.tree = parse_formula(found.definition);
  if (!found.tree || !can_compile) return found;
  const Temporarily only_looks(wants_probes_, false);
  Part root = Resolver(*this, found).resolve(*found.tree);
  // A task that must wait for the host in any case leaves an equal-style variable to LAMMPS.
  const bool gains = found.style == "atom" || ((root.reads_device || root.reads_clock) && can_run_ahead(found.inputs));
  if (found.obstacle.empty() && gains) found.compiled = std::move(root);
  return found;
}

std::optional<FormulaInputs> FormulaCatalog::inputs_of_group_function(const Term& term) const {
  const std::optional<GroupCall> call = group_function_of(lmp_, term);
  if (!call) return std::nullopt;
  FormulaInputs inputs;
  if (call->region != nullptr) inputs.regions.push_back(call->region);
  return inputs;
}

std::optional<FormulaInputs> FormulaCatalog::inputs_of_lookup(const Term& term) {
  if (term.words.size() != 1 || lmp_->atom->map_style == LAMMPS_NS::Atom::MAP_NONE || !has_atom_vector(lmp_, "id"))
    return std::nullopt;
  FormulaInputs inputs;
  if (const int index = variable_named_by(term.name); index >= 0) {
    const Definition& named = definition(index);
    if (named.style != "atom" || !named.compiled || !named.inputs.fits_one_task()) return std::nullopt;
    inputs = named.inputs;
  } else if (!has_atom_vector(lmp_, term.name)) {
    return std::nullopt;
  }
  if (is_reference(term.words[0])) inputs.words.push_back({term.words[0]});
  return inputs;
}

std::optional<std::size_t> FormulaCatalog::probe_of(const Term& term, const Definition& owner) {
  if (term.words.empty() && !(term.form == Term::Form::name && is_force_norm(term.name))) return std::nullopt;
  const auto [entry, is_new] = probe_indices_.try_emplace(&term);
  if (!is_new) return entry->second;
  std::optional<FormulaInputs> inputs = term.words.empty()              ? FormulaInputs{}
                                        : term.form == Term::Form::call ? inputs_of_group_function(term)
                                                                        : inputs_of_lookup(term);
  if (!inputs) return std::nullopt;
  probes_.push_back({&term, owner.definition.substr(term.start, term.end - term.start), std::move(*inputs)});
  return entry->second = probes_.size() - 1;
}

std::string FormulaCatalog::rewrite(const Term& term, const Definition& owner, std::size_t start, std::size_t end,
                                    FormulaInputs& inputs) {
  std::string text;
  const auto keep_up_to = [&](std::size_t place) {
    const std::string_view kept = std::string_view(owner.definition).substr(start, place - start);
    for (Word& word : words_of_formula(kept)) inputs.words.push_back(std::move(word));
    text += kept;
  };
  for (std::vector<const Term*> waiting{&term}; !waiting.empty();) {
    const Term& next = *waiting.back();
    waiting.pop_back();
    for (auto operand = next.operands.rbegin(); operand != next.operands.rend(); ++operand)
      waiting.push_back(&*operand);
    const std::optional<std::size_t> index = probe_of(next, owner);
    if (!index) continue;
    keep_up_to(next.start);
    start = next.end;
    // Of all forms, only this one gives a fix's number to a formula of any style. The fix's array has one row.
    text += fmt::format("sum(f_package_gpu[{}])", *index + 1);
    Probe& probe = probes_[*index];
    probe.is_wanted = probe.is_wanted || wants_probes_;
    inputs.add(probe.inputs);
    inputs.probes.insert(*index);
  }
  keep_up_to(end);
  return text;
}

std::optional<std::string> FormulaCatalog::with_probes(int index) {
  const Definition& found = definition(index);
  if (!found.tree || found.style == "atom") return std::nullopt;
  FormulaInputs inputs;
  std::string text = rewrite(*found.tree, found, 0, found.definition.size(), inputs);
  return inputs.probes.empty() ? std::nullopt : std::optional(std::move(text));
}

FormulaInputs FormulaCatalog::inputs_on_host(int index) {
  const Definition& found = definition(index);
  FormulaInputs inputs;
  const Temporarily wants(wants_probes_, true);
  if (found.tree && found.style != "atom") {
    rewrite(*found.tree, found, 0, found.definition.size(), inputs);
  } else {
    inputs.words = words_of_formula(found.definition);
  }
  return inputs;
}

FormulaInputs FormulaCatalog::inputs_of(const std::vector<std::string>& words) {
  FormulaInputs inputs;
  for (const std::string& word : words) {
    const int index = variable_named_by(word);
    if (index >= 0) is_compiled(index) ? inputs.add(definition(index).inputs) : inputs.words.push_back({word});
  }
  return inputs;
}

std::string FormulaCatalog::unsupported_reason(const std::vector<std::string>& words) {
  for (const std::string& word : words) {
    const int index = variable_named_by(word);
    if (index < 0 || lmp_->input->variable->equalstyle(index) != 0 || is_compiled(index)) continue;
    const Definition& found = definition(index);
    const std::string variable = "the per-atom variable " + found.name;
    if (reach_ == Reach::none) return variable + " in single precision";
    return found.obstacle.empty() ? variable : found.obstacle + " in " + variable;
  }
  return inputs_of(words).fits_one_task() ? "" : "variables with so many per-atom properties";
}

bool FormulaCatalog::can_run_ahead(const FormulaInputs& inputs) const {
  const auto follows_time = [&](const auto* region) { return region_depends_on_time_alone(lmp_, *region); };
  return inputs.probes.empty() && std::all_of(inputs.regions.begin(), inputs.regions.end(), follows_time) &&
         are_functions_of_time(lmp_, inputs.words);
}

}  // namespace mdaccel::lammps
