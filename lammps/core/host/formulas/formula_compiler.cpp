#include "lammps/core/host/formulas/formula_compiler.h"

#include <cmath>

#include "group.h"
#include "input.h"
#include "lammps/core/host/formulas/formula_claims.h"
#include "lammps/core/host/host_regions.h"
#include "lib/ops/values/sources.h"
#include "thermo.h"
#include "variable.h"

namespace mdaccel::lammps {
namespace {

// With the step on the device, launches keep their arguments and are replayed as graphs. That counts in a small system,
// and in a large one it would only have each atom repeat what the host does once.
constexpr bigint most_atoms_for_clock_on_device = 1 << 17;
// Later releases evaluate only the branch that a ternary takes.
constexpr int last_release_with_eager_ternary = 20250204;
// This stands for what LAMMPS would evaluate in a rehearsal. It fails no check.
constexpr double unevaluated = std::numeric_limits<double>::quiet_NaN();

Value both(const Value& a, const Value& b) {
  if (a.is_known()) return a.number() != 0 ? b : 0;
  return b.is_known() ? both(b, a) : calculate("&&", a, b);
}

// Returns whether the last bit of a function of time can change the part's result by more than a rounding. LAMMPS
// passes a variable's value on with 15 digits, which only the host repeats.
bool magnifies_clock(const Part& part) {
  static const claims::Names smooth{"*", "+", "-", "abs", "atan", "cos", "exp", "ramp", "sin", "unary -", "vdisplace"};
  const std::string& name = part.term->name;
  if (name == "/" || name == "swiggle" || name == "cwiggle") return part.operands.back().reads_clock;
  const Term& last = *part.operands.back().term;
  if (name == "^") return last.form != Term::Form::number || last.number != std::floor(last.number);
  return smooth.count(name) == 0;
}

}  // namespace

// Says how a part is evaluated.
struct FormulaCompiler::Scope {
  /// This is the equal-style variable that has the part, or null in an atom-style one. Their rules differ a little.
  const Definition* equal = nullptr;
  /// LAMMPS evaluates a per-atom part only where the first is not 0, and any other only where the second is not.
  Value reaches_atom = 1;
  Value reaches_all = 1;
  bool needs_clock_on_host = false;
};

FormulaCompiler::FormulaCompiler(LAMMPS* lmp, System& system, Sources sources)
    : lmp_(lmp),
      system_(system),
      sources_(std::move(sources)),
      group_functions_(system.context(), system.atoms(), system.program()) {}

void FormulaCompiler::use(std::shared_ptr<FormulaCatalog> catalog) {
  catalog_ = std::move(catalog);
  keeps_clock_on_device_ = best_kept() == Kept::on_device && lmp_->atom->natoms <= most_atoms_for_clock_on_device;
  // A lost atom is fatal by default.
  has_settled_groups_ = lmp_->modify->get_fix_by_style("^GROUP").empty() &&
                        (lmp_->domain->nonperiodic == 0 || lmp_->output->thermo->lostflag == LAMMPS_NS::Thermo::ERROR);
}

Value FormulaCompiler::from_host(const std::string& text) const {
  return is_rehearsing() ? unevaluated : lmp_->input->variable->compute_equal(text);
}

Value FormulaCompiler::step() const {
  const bigint now = lmp_->update->ntimestep;
  return keeps_clock_on_device_ ? values::running_step(system_.context().status(), now) : static_cast<double>(now);
}

Value FormulaCompiler::of_variable(int index, Clock clock) {
  if (catalog_->is_compiled(index)) {
    const Definition& definition = catalog_->definition(index);
    if (definition.style == "atom" || definition.compiled.value().reads_device ||
        (keeps_clock_on_device_ && clock == Clock::anywhere)) {
      const Temporarily<const char*> starts_clean(first_error_, nullptr);
      const Value value = evaluate_variable(index, {});
      return first_error_ != nullptr ? unless(1, value, first_error_) : value;
    }
  }
  return of_variable_on_host(index);
}

double FormulaCompiler::of_variable_on_host(int index) const {
  return is_rehearsing() ? unevaluated : lmp_->input->variable->compute_equal(index);
}

Value FormulaCompiler::evaluate_variable(int index, const Scope& scope) {
  const Definition& definition = catalog_->definition(index);
  const Part& root = definition.compiled.value();
  return evaluate(root, definition.style == "atom" ? scope : Scope{&definition, 1, 1, scope.needs_clock_on_host});
}

Value FormulaCompiler::evaluate(const Part& part, const Scope& scope) {
  using Role = Part::Role;
  const Term& term = *part.term;
  const bool clock_is_on_host = scope.needs_clock_on_host || !keeps_clock_on_device_;
  switch (part.role) {
    case Role::number:
      return term.number;
    case Role::arithmetic:
      return of_arithmetic(part, scope);
    case Role::motion_in_time:
      return of_motion_in_time(part, scope);
    case Role::clock:
      return clock_is_on_host ? from_host(part.text) : of_clock(term.name);
    case Role::box:
      return of_box(term.name);
    case Role::atom_vector:
      return of_atom_vector(term.name);
    case Role::column:
      return of_column(term);
    case Role::source:
      return sources_(full_name_of(term));
    case Role::mask:
      return of_mask(term);
    case Role::probe:
      return of_probe(term, Kept::on_device);
    case Role::variable:
      if (part.reads_device || !clock_is_on_host || catalog_->definition(part.variable).style == "atom")
        return evaluate_variable(part.variable, scope);
      [[fallthrough]];
    default:
      return term.name == "PI" ? M_PI : from_host(part.text);
  }
}

Value FormulaCompiler::unless(const Value& fails, const Value& value, const std::string& message) {
  if (!fails.is_known())
    return values::unless(fails, value, system_.context(), message, lmp_->update->ntimestep,
                          values::Checked::all_alike);
  if (fails.number() != 0 && !is_rehearsing()) lmp_->error->all(FLERR, "{}", message);
  return value;
}

Value FormulaCompiler::checked(const Value& fails, const Value& value, const char* cause, const Part& part,
                               const Scope& scope) {
  const Value stops = both(part.is_per_atom ? scope.reaches_atom : scope.reaches_all, fails);
  if (stops.is_known() && stops.number() == 0) return value;
  if (scope.equal != nullptr) return unless(stops, value, fmt::format("Variable {}: {}", scope.equal->name, cause));
  if (!part.is_per_atom && !stops.is_known()) return unless(stops, value, cause);
  if (!part.is_per_atom) {
    if (first_error_ == nullptr) first_error_ = cause;
    return value;
  }
  return values::unless(stops, value, system_.context(), cause, lmp_->update->ntimestep, values::Checked::each_atom);
}

// The messages are LAMMPS's.
Value FormulaCompiler::of_arithmetic(const Part& part, const Scope& scope) {
  const std::string& name = part.term->name;
  Scope inner = scope;
  inner.needs_clock_on_host = scope.needs_clock_on_host || (part.reads_clock && magnifies_clock(part));
  const Value a = evaluate(part.operands[0], inner);
  const auto operand = [&](std::size_t index) {
    if (index >= part.operands.size()) return Value();
    const bool is_branch = name == "ternary" && lmp_->num_ver > last_release_with_eager_ternary;
    if (!is_branch && name != "&&" && name != "||") return evaluate(part.operands[index], inner);
    const Value is_reached = calculate(name == "||" || index == 2 ? "==" : "!=", a, 0);
    return evaluate(part.operands[index],
                    {inner.equal, both(inner.reaches_atom, is_reached),
                     is_branch ? both(inner.reaches_all, is_reached) : inner.reaches_all, inner.needs_clock_on_host});
  };
  const Value b = operand(1);
  const Value c = operand(2);
  if (name == "^" && part.operands[1].role == Part::Role::number && b.number() == 2) return a * a;
  Value result = calculate(name, a, b, c);
  const auto unless_it = [&](const Value& fails, const char* cause) {
    return checked(fails, result, cause, part, scope);
  };
  if (name == "/") return unless_it(calculate("==", b, 0), "Divide by 0 in variable formula");
  if (name == "%") return unless_it(calculate("==", b, 0), "Modulo 0 in variable formula");
  if (name == "^" && scope.equal == nullptr) return unless_it(calculate("==", b, 0), "Power by 0 in variable formula");
  if (name == "^")
    return unless_it(both(calculate("==", a, 0), calculate("<", b, 0)), "Invalid power expression in variable formula");
  if (name == "sqrt") return unless_it(calculate("<", a, 0), "Sqrt of negative value in variable formula");
  if (name == "ln" || name == "log")
    return unless_it(calculate("<=", a, 0), "Log of zero/negative value in variable formula");
  if (name == "asin" || name == "acos") {
    return unless_it(calculate(">", calculate("abs", a), 1), name == "asin"
                                                                 ? "Arcsin of invalid value in variable formula"
                                                                 : "Arccos of invalid value in variable formula");
  }
  return result;
}

Value FormulaCompiler::of_motion_in_time(const Part& part, const Scope& scope) {
  const std::string& name = part.term->name;
  const LAMMPS_NS::Update& run = *lmp_->update;
  Scope inner = scope;
  inner.needs_clock_on_host = scope.needs_clock_on_host || magnifies_clock(part);
  const Value start = evaluate(part.operands[0], inner);
  const Value second = evaluate(part.operands[1], inner);
  const Value steps =
      (inner.needs_clock_on_host ? static_cast<double>(run.ntimestep) : step()) - static_cast<double>(run.beginstep);
  if (name == "ramp")
    return start + steps / static_cast<double>(run.endstep != run.beginstep ? run.endstep - run.beginstep : 1) *
                       (second - start);
  if (name == "vdisplace") return start + second * steps * run.dt;
  const Value period = evaluate(part.operands[2], inner);
  const Value phase = 2 * M_PI / period * steps * run.dt;
  const bool is_sine = name == "swiggle";
  return checked(calculate("==", period, 0),
                 start + second * (is_sine ? calculate("sin", phase) : 1 - calculate("cos", phase)),
                 is_sine ? "Invalid swiggle(x,y,z) function in variable formula: z must be > 0"
                         : "Invalid cwiggle(x,y,z) function in variable formula: z must be > 0",
                 part, scope);
}

Value FormulaCompiler::of_clock(const std::string& name) const {
  const LAMMPS_NS::Update& run = *lmp_->update;
  if (name == "time") return run.atime + (step() - static_cast<double>(run.atimestep)) * run.dt;
  return name == "step" ? step() : step() - static_cast<double>(name == "elapsed" ? run.firststep : run.beginstep);
}

Value FormulaCompiler::of_box(const std::string& name) const {
  const auto length = [](int axis) { return values::box_high(axis) - values::box_low(axis); };
  if (name == "vol") return lmp_->domain->dimension == 2 ? length(0) * length(1) : length(0) * length(1) * length(2);
  if (name[0] == 'l') return length(name[1] - 'x');
  if (name.size() == 2) return values::box_tilt(name[0] - 'x' + name[1] - 'y');
  return name[1] == 'l' ? values::box_low(name[0] - 'x') : values::box_high(name[0] - 'x');
}

Value FormulaCompiler::of_atom_vector(const std::string& name) {
  if (name == "id") return values::id();
  if (name == "mass") return values::mass();
  if (name == "mol") return values::integer_in(system_.atoms().molecules);
  if (name == "q") return values::charge();
  if (name == "radius") return values::radius();
  if (name == "type") return values::type();
  return (name[0] == 'v'   ? values::velocity()
          : name[0] == 'f' ? values::force()
                           : values::position())[name.back() - 'x'];
}

Value FormulaCompiler::of_column(const Term& term) {
  Column& column = columns_[full_name_of(term)];
  if (column.field) return values::number_in(*column.field);
  Field& field = column.field.emplace(
      system_.atoms().fields, FieldTraits{AtomArray::Element::accum, 1, AtMigration::starts_over, HostData::attributes},
      [&column] { return column.values.data(); });
  field.before_host_is_read = [this, &column, term] {
    const HostColumn on_host = column_of(lmp_, term).value();
    column.values.resize(system_.atoms().owned());
    for (int atom = 0; atom < system_.atoms().owned(); ++atom) column.values[atom] = on_host.of_atom(atom);
  };
  return values::number_in(field);
}

Value FormulaCompiler::of_region(LAMMPS_NS::Region& region) {
  if (!is_rehearsing()) region.prematch();
  return values::passes([&region](Task& task) { add_region_test(task, region); });
}

Value FormulaCompiler::of_mask(const Term& term) {
  const GroupCall call = mask_of(lmp_, term).value();
  return both(call.group != 0 ? values::is_in_group(lmp_->group->bitmask[call.group]) : 1,
              call.region != nullptr ? of_region(*call.region) : 1);
}

Value FormulaCompiler::of_probe(const Term& term, Kept kept) {
  if (term.name == "fmax") return group_functions_.fmax({0, kept});
  if (term.name == "fnorm") return group_functions_.fnorm({0, kept});
  if (term.form == Term::Form::name) return of_lookup(term, kept);
  return of_group_function(term.name, group_function_of(lmp_, term).value(), kept);
}

Value FormulaCompiler::of_lookup(const Term& term, Kept kept) {
  LAMMPS_NS::Variable& variables = *lmp_->input->variable;
  LAMMPS_NS::tagint id = 1;
  if (!is_rehearsing()) {
    std::string brackets = '[' + term.words[0] + ']';
    char* start = brackets.data();
    id = variables.int_between_brackets(start, /*varallow=*/1);
    if (id > lmp_->atom->map_tag_max) lmp_->error->all(FLERR, "Variable atom ID is too large");
  }
  const Value value =
      is_reference(term.name) ? of_variable(variables.find(term.name.c_str() + 2)) : of_atom_vector(term.name);
  return group_functions_.of_atom(fmt::format("{} {}", full_name_of(term), term.start), kept, value,
                                  static_cast<double>(id));
}

Value FormulaCompiler::of_group_function(const std::string& name, const GroupCall& call, Kept kept) {
  GroupFunctions& functions = group_functions_;
  GroupFunctions::Subset atoms{call.group != 0 ? lmp_->group->bitmask[call.group] : 0, kept};
  if (call.region != nullptr) {
    atoms.condition = of_region(*call.region);
    atoms.name = call.region->id;
    if (kept == Kept::on_host && region_changes(*call.region)) functions.forget(kept);
  } else if (has_settled_groups_ && (name == "count" || name == "mass" || name == "charge")) {
    // One wait then serves many steps.
    atoms.kept = Kept::on_host;
  }
  if (name == "angmom") return functions.angmom(atoms)[call.component];
  if (name == "bound") return functions.bounds(atoms)[call.component];
  if (name == "charge") return functions.charge(atoms);
  if (name == "count") return functions.count(atoms);
  if (name == "fcm") return functions.fcm(atoms)[call.component];
  if (name == "gyration") return functions.gyration(atoms);
  if (name == "inertia") return functions.inertia(atoms)[call.component];
  if (name == "ke") return functions.ke(atoms) * lmp_->force->mvv2e;
  if (name == "mass") return functions.mass(atoms);
  if (name == "torque") return functions.torque(atoms)[call.component];
  if (name == "vcm") return functions.vcm(atoms)[call.component];
  if (name == "xcm") return functions.xcm(atoms)[call.component];

  const Value3 l = functions.angmom(atoms);
  const std::vector<Value> t = functions.inertia(atoms);
  Vec3 momentum{l[0].number(), l[1].number(), l[2].number()};
  double inertia[3][3] = {{t[0].number(), t[3].number(), t[4].number()},
                          {t[3].number(), t[1].number(), t[5].number()},
                          {t[4].number(), t[5].number(), t[2].number()}};
  Vec3 omega{};
  if (!is_rehearsing()) lmp_->group->omega(momentum.data(), inertia, omega.data());
  return omega[call.component];
}

}  // namespace mdaccel::lammps
