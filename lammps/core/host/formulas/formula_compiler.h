#pragma once

#include <memory>

#include "lammps/core/host/formulas/formula_catalog.h"
#include "lammps/core/host/formulas/formula_names.h"
#include "lib/step/group_functions.h"
#include "lib/system/system.h"

namespace mdaccel::lammps {

/// Turns variables into values for the present step. What the host knows becomes numbers, and the rest an expression.
/// Its sums are recorded at once, so a task that uses the values must be begun afterwards.
class FormulaCompiler {
 public:
  using Kept = GroupFunctions::Kept;
  /// Says whether a function of time must be known to the host, as for a message that gives its value.
  enum class Clock { anywhere, on_host };

  /// Returns the values of a per-atom compute or fix, given a word such as `c_ID[2]`.
  using Sources = std::function<Value(const std::string&)>;

  FormulaCompiler(LAMMPS* lmp, System& system, Sources sources);

  /// Takes the variables of a new plan.
  void use(std::shared_ptr<FormulaCatalog> catalog);
  FormulaCatalog& catalog() const { return *catalog_; }
  GroupFunctions& group_functions() { return group_functions_; }
  /// Returns where a task's sums are best kept.
  Kept best_kept() const {
    return catalog_->reach() == FormulaCatalog::Reach::scalars ? Kept::on_device : Kept::on_host;
  }

  /// Forgets the sums on the device, since the atoms have changed.
  void begin() { group_functions_.forget(Kept::on_device); }
  /// Returns a variable's value. In a rehearsal, LAMMPS evaluates nothing and no number means anything.
  Value of_variable(int index, Clock clock = Clock::anywhere);
  /// Has LAMMPS evaluate an equal-style variable.
  double of_variable_on_host(int index) const;
  /// Returns a probe's value, which is known if it is kept on the host.
  Value of_probe(const Term& term, Kept kept);
  /// Returns the values of a name for which has_atom_vector holds.
  Value of_atom_vector(const std::string& name);
  /// Returns the values of a per-atom array that column_of finds.
  Value of_column(const Term& term);
  /// Puts the region where it is now, and returns 1 for an atom that it holds and 0 for any other.
  Value of_region(LAMMPS_NS::Region& region);
  /// Returns the present step.
  Value step() const;
  /// Returns `value`, and stops the run with `message` if `fails`, which is the same for all atoms, is not 0.
  Value unless(const Value& fails, const Value& value, const std::string& message);

 private:
  struct Scope;
  struct Column {
    std::vector<double> values;
    std::optional<Field> field;
  };

  Value evaluate(const Part& part, const Scope& scope);
  Value evaluate_variable(int index, const Scope& scope);
  Value of_arithmetic(const Part& part, const Scope& scope);
  Value of_motion_in_time(const Part& part, const Scope& scope);
  Value of_clock(const std::string& name) const;
  Value of_box(const std::string& name) const;
  Value of_mask(const Term& term);
  Value of_group_function(const std::string& name, const GroupCall& call, Kept kept);
  Value of_lookup(const Term& term, Kept kept);
  Value from_host(const std::string& text) const;
  Value checked(const Value& fails, const Value& value, const char* cause, const Part& part, const Scope& scope);
  bool is_rehearsing() const { return system_.context().is_rehearsing(); }

  LAMMPS* lmp_;
  System& system_;
  Sources sources_;
  std::shared_ptr<FormulaCatalog> catalog_;
  GroupFunctions group_functions_;
  std::map<std::string, Column> columns_;
  /// LAMMPS does the arithmetic of an atom-style formula only once it has evaluated all that the formula names.
  const char* first_error_ = nullptr;
  bool keeps_clock_on_device_ = false;
  /// This is true if only host code changes which atoms there are, and which groups they are in.
  bool has_settled_groups_ = false;
};

}  // namespace mdaccel::lammps
