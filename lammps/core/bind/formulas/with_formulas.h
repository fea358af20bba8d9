#pragma once

#include "input.h"
#include "lammps/core/bind/device_fix.h"
#include "lammps/core/bind/placement.h"
#include "lammps/core/bind/sampling/sampler.h"
#include "variable.h"

namespace mdaccel::lammps {

/// Lets the tasks of a fix on the device evaluate its equal- and atom-style variables. A subclass that overrides
/// plan_ahead must call this one.
template <typename DeviceStyle>
class WithFormulas : public DeviceStyle {
 public:
  using DeviceStyle::DeviceStyle;

  std::string unsupported_reason(const DataMaskSurvey& survey) const override {
    const std::string reason = survey.formulas()->unsupported_reason(references());
    return reason.empty() ? DeviceStyle::unsupported_reason(survey) : reason;
  }

 protected:
  using Clock = FormulaCompiler::Clock;

  bool compiles_variables() const override { return true; }
  /// Returns words among which are all that refer to the fix's variables.
  virtual std::vector<std::string> references() const { return this->words(); }

  DataMask data_mask_of_variables(const DataMaskSurvey& survey) const override {
    return compiles_variables() ? survey.of_inputs(survey.formulas()->inputs_of(references()))
                                : survey.of_references(references());
  }

  bool plan_ahead(const Placement& placement) override {
    if (!compiler_) compiler_.emplace(this->lmp, this->system(), sources_of_sampler(this->lmp));
    compiler_->use(placement.survey().formulas());
    return true;
  }

  bool reads_time_alone() const override {
    if (!compiles_variables()) return DeviceStyle::reads_time_alone();
    FormulaCatalog& catalog = compiler_.value().catalog();
    return catalog.can_run_ahead(catalog.inputs_of(references()));
  }

  FormulaCompiler& compiler() { return compiler_.value(); }

  /// Returns this step's values of some words, each a number or a variable; any other word is 0. The computes that the
  /// variables invoke are asked for again on the fix's next step.
  std::vector<Value> values_of(const std::vector<std::string>& words, Clock clock = Clock::anywhere) {
    std::vector<Value> values;
    const bool invokes = !this->is_rehearsing() && std::any_of(words.begin(), words.end(), is_reference);
    if (invokes) this->modify->clearstep_compute();
    compiler().begin();
    for (const std::string& word : words) {
      if (!is_reference(word)) {
        values.emplace_back(std::strtod(word.c_str(), nullptr));
        continue;
      }
      const int index = this->input->variable->find(word.c_str() + 2);
      values.push_back(compiles_variables() ? compiler().of_variable(index, clock)
                                            : compiler().of_variable_on_host(index));
    }
    if (invokes) this->modify->addstep_compute(this->update->ntimestep + this->nevery);
    return values;
  }

  /// Does the same for a run of the command's words.
  std::vector<Value> values_at(std::size_t first, std::size_t count, Clock clock = Clock::anywhere) {
    return values_of({this->words().begin() + first, this->words().begin() + first + count}, clock);
  }

 private:
  std::optional<FormulaCompiler> compiler_;
};

}  // namespace mdaccel::lammps
