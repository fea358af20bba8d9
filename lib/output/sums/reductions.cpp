#include "lib/output/sums/reductions.h"

#include <cmath>

#include "lib/ops/values/attributes.h"
#include "lib/ops/values/groups.h"

namespace mdaccel {

Reductions::Reductions(StepProgram& program, Atoms& atoms, SampleLog& log, Settings settings)
    : program_(program), log_(log), settings_(std::move(settings)) {
  for (const int key : settings_.keys) {
    if (key >= 0) searches_.try_emplace(key, program, atoms);
  }
}

// Tasks find only maxima.
Value Reductions::term_of(const Value& input) const {
  const Value term = settings_.term == Term::square      ? input * input
                     : settings_.term == Term::magnitude ? calculate("abs", input)
                                                         : input;
  return settings_.combination == Combination::minimum ? -term : term;
}

// Each value has a task of its own, since one kernel may not have room for the arrays of all.
Reductions::Results Reductions::record(const std::vector<Value>& inputs, const std::function<void(Task&)>& select) {
  const bool finds_maxima = settings_.combination != Combination::sum;
  const auto reduce = [&](const std::vector<Value>& terms, const Value& condition) {
    Task task(program_.context(), settings_.group_bits);
    select(task);
    if (!condition.is_known()) ops::select_where(task, condition);
    for (const Value& term : terms) task.reduce(term, finds_maxima);
    return program_.add(std::move(task));
  };
  const int count = static_cast<int>(inputs.size());
  Results results;
  results.readings_.resize(count);
  results.signs_.assign(count, settings_.combination == Combination::minimum ? -1 : 1);
  for (int k = 0; k < count; ++k) {
    if (settings_.keys[k] >= 0 || searches_.count(k) > 0) continue;
    std::vector<Value> terms{term_of(inputs[k])};
    if (k == 0 && !finds_maxima) terms.emplace_back(1);
    results.readings_[k] = log_.read(reduce(terms, 1));
  }
  for (auto& [key, search] : searches_) {
    // The keys are stored, since a second kernel might round them otherwise.
    search.keys.store({term_of(inputs[key])}, settings_.group_bits);
    const Value own_key = search.keys.value(0);
    const ReductionResult found = reduce({own_key}, 1);
    const Value extreme = values::scalar_at(search.extreme.keep(found), 0);
    results.readings_[key] = log_.read(found);
    const Value priority = -std::ldexp(program_.context().ranks().rank(), 31) - values::host_index();
    const Value winner =
        values::scalar_at(search.winner.keep(reduce({priority}, calculate("==", own_key, extreme))), 0);
    for (int k = 0; k < count; ++k) {
      if (settings_.keys[k] != key) continue;
      results.readings_[k] = log_.read(reduce({inputs[k]}, calculate("==", priority, winner)));
      results.signs_[k] = 1;
    }
  }
  return results;
}

}  // namespace mdaccel
