#pragma once

#include <functional>
#include <map>
#include <set>

#include "lammps/core/host/formulas/formula.h"
#include "lammps/core/host/formulas/host_formulas.h"
#include "region.h"

namespace mdaccel::lammps {

/// Lists what a formula needs from the host, even where the device evaluates it.
struct FormulaInputs {
  /// These are the words of the parts that LAMMPS evaluates.
  std::vector<Word> words;
  std::vector<LAMMPS_NS::Region*> regions;
  /// These name the per-atom arrays that come from the host.
  std::set<std::string> columns;
  /// These name the columns of per-atom computes and fixes that the device has.
  std::set<std::string> sources;
  /// These are the indices of those parts' probes, for whose sums the host waits.
  std::set<std::size_t> probes;

  void add(const FormulaInputs& other);
  /// Returns whether a task's kernel has room for all these per-atom arrays.
  bool fits_one_task() const;
};

/// A part is a term whose names have been looked up.
struct Part {
  enum class Role {
    number,
    from_host,
    arithmetic,
    motion_in_time,
    clock,
    box,
    atom_vector,
    column,
    source,
    mask,
    probe,
    variable
  };

  Role role = Role::number;
  const Term* term = nullptr;
  std::vector<Part> operands;
  /// This is the text by which LAMMPS can evaluate it, unless it is per-atom.
  std::string text;
  /// This is the index of the variable that it names, if any.
  int variable = -1;
  bool is_per_atom = false;
  /// This is true if it depends on the atoms or on a box that the device changes.
  bool reads_device = false;
  bool reads_clock = false;
};

/// Holds what is known of one variable.
struct Definition : VariableText {
  std::optional<Term> tree;
  /// This is set if a task evaluates the variable. If not, `obstacle` names the word that prevents it, if one does.
  std::optional<Part> compiled;
  std::string obstacle;
  FormulaInputs inputs;
  /// This counts its terms, with those of the variables that are compiled into it.
  std::size_t size = 0;
};

/// A probe is a group function, an atom's value or a norm of the forces, such as `xcm(all,x)`, `x[5]` or `fmax`, that
/// the device can find.
struct Probe {
  const Term* term;
  std::string text;
  FormulaInputs inputs;
  /// This is true once some host code of the run is known to need it.
  bool is_wanted = false;
};

/// Reads the input's variables as they are when a run is planned, and works out which of their parts the device takes.
class FormulaCatalog {
 public:
  /// Says how much the device can do: nothing, or all that takes doubles.
  enum class Reach { none, scalars };

  /// Says whether a word such as `c_ID[2]` names per-atom output that the device has.
  using SourceTest = std::function<bool(const std::string&)>;

  FormulaCatalog(LAMMPS* lmp, Reach reach, SourceTest is_source)
      : lmp_(lmp), reach_(reach), is_source_(std::move(is_source)) {}
  FormulaCatalog(const FormulaCatalog&) = delete;
  FormulaCatalog& operator=(const FormulaCatalog&) = delete;

  Reach reach() const { return reach_; }
  const Definition& definition(int index);
  const std::vector<Probe>& probes() const { return probes_; }

  /// Returns a variable's formula with each probe replaced by a value of fix GPU, or nothing if it has no probe.
  std::optional<std::string> with_probes(int index);
  /// Returns what LAMMPS needs to evaluate that formula, and notes that its probes are wanted.
  FormulaInputs inputs_on_host(int index);

  /// Returns whether a task that is given this variable evaluates it, rather than LAMMPS.
  bool is_compiled(int index) { return definition(index).compiled.has_value(); }
  /// Returns what a task needs that is given the variables which some of a command's words refer to.
  FormulaInputs inputs_of(const std::vector<std::string>& words);
  /// Names the per-atom variable among those that no task can evaluate, or returns an empty string if there is none.
  std::string unsupported_reason(const std::vector<std::string>& words);
  /// Returns whether the host can provide these inputs before the device has done the earlier steps.
  bool can_run_ahead(const FormulaInputs& inputs) const;

 private:
  class Resolver;

  int variable_named_by(const std::string& word) const;
  /// Returns the index of the term's probe, or nothing if it is none.
  std::optional<std::size_t> probe_of(const Term& term, const Definition& owner);
  std::optional<FormulaInputs> inputs_of_group_function(const Term& term) const;
  std::optional<FormulaInputs> inputs_of_lookup(const Term& term);
  /// Returns the text from `start` to `end`, which holds `term`, with its probes replaced. Adds its needs to `inputs`.
  std::string rewrite(const Term& term, const Definition& owner, std::size_t start, std::size_t end,
                      FormulaInputs& inputs);

  LAMMPS* lmp_;
  Reach reach_;
  SourceTest is_source_;
  std::map<int, Definition> definitions_;
  std::vector<Probe> probes_;
  std::map<const Term*, std::optional<std::size_t>> probe_indices_;
  int depth_ = 0;
  bool wants_probes_ = false;
};

}  // namespace mdaccel::lammps
