#pragma once

#include "input.h"
#include "lammps/core/bind/sampling/sampler.h"
#include "lammps/core/fixes/virial_fix.h"
#include "variable.h"

namespace mdaccel::lammps {

/// This is the base of the fixes that act in post_force. Their outputs come from the side on which that hook last ran.
template <typename CpuStyle>
class ForceFix : public VirialFix<CpuStyle>, public Replayable {
 public:
  using VirialFix<CpuStyle>::VirialFix;

  std::string unsupported_reason(const DataMaskSurvey& /*survey*/) const override {
    if (this->thermo_virial != 0 && !this->can_tally_virial()) return "fix_modify virial";
    if (this->compiles_variables()) return "";
    for (const std::string& word : this->words()) {
      const int index = word.rfind("v_", 0) == 0 ? this->input->variable->find(word.c_str() + 2) : -1;
      if (index >= 0 && this->input->variable->equalstyle(index) == 0) return "the per-atom variable " + word.substr(2);
    }
    return "";
  }

  bool allows_timestep_on_device() const override { return !this->has_references(); }
  bool can_rehearse() const override { return true; }

  void post_force(int vflag) override {
    if (!acts_now()) return;
    if (this->is_rehearsing()) {
      const Temporarily<std::vector<ReductionResult>> keeps_totals(totals_, {});
      this->start_virial(vflag);
      return apply(vflag);
    }
    outputs_are_from_device_ = this->on_device();
    totals_.clear();
    if (!this->on_device()) {
      this->forget_virial();
      return call_cpu_hook(vflag);
    }
    this->start_virial(vflag);
    apply(vflag);
  }

  double compute_scalar() override {
    return outputs_are_from_device_ ? guarded(this->lmp, [&] { return energy(); }) : CpuStyle::compute_scalar();
  }

  double compute_vector(int index) override {
    return outputs_are_from_device_ ? guarded(this->lmp, [&] { return output(index); })
                                    : CpuStyle::compute_vector(index);
  }

  /// A subclass whose outputs need more than `totals_` and its settings must return false. The sums of an earlier step
  /// cannot be logged, since a later turn that is halted may spoil them first.
  bool can_replay() const override { return this->nevery == 1; }
  Replay record_replay(Sampler& sampler) override {
    std::vector<Reading> readings;
    readings.reserve(totals_.size());
    for (const ReductionResult& sums : totals_) readings.push_back(sampler.read(sums));
    return [this, readings, are_from_device = outputs_are_from_device_](const std::function<void()>& hook) {
      std::vector<ReductionResult> totals;
      totals.reserve(readings.size());
      for (const Reading& sums : readings) totals.emplace_back(sums.over_ranks());
      const Temporarily replays(totals_, totals);
      const Temporarily side(outputs_are_from_device_, are_from_device);
      hook();
    };
  }

 protected:
  bool plan_ahead(const Placement& /*placement*/) override { return true; }
  void call_cpu_hook(int vflag) { CpuStyle::post_force(vflag); }
  virtual bool acts_now() const { return true; }
  /// Queues the work of post_force on the device. A rehearsal calls it too; see DeviceFix::can_rehearse.
  virtual void apply(int vflag) = 0;

  /// Queues a task on the group, and keeps its sums in `totals_`. Its operations may tally the virial.
  template <typename Describe>
  void add_forces(const Describe& describe) {
    totals_.push_back(this->run_with_virial(this->group_bits(), describe));
  }

  /// Returns the fix's scalar output, in energy units.
  virtual double energy() const { return total(0); }
  /// Returns one element of the fix's vector output.
  virtual double output(int index) const { return total(index); }
  bool is_variable(std::size_t word) const { return this->words()[word].rfind("v_", 0) == 0; }
  /// Returns the number that a word of the command spells, or 0 for any other word.
  double number_at(std::size_t word) const { return std::strtod(this->words()[word].c_str(), nullptr); }
  /// Returns this step's values of some words, each a number or an equal-style variable. Any other word is 0, and so is
  /// a variable in a rehearsal.
  std::vector<double> evaluate_words(std::size_t first, std::size_t count) {
    std::vector<double> values;
    bool has_evaluated = false;
    for (std::size_t word = first; word < first + count; ++word) {
      values.push_back(number_at(word));
      if (!is_variable(word) || this->is_rehearsing()) continue;
      if (!std::exchange(has_evaluated, true)) this->modify->clearstep_compute();
      values.back() =
          this->input->variable->compute_equal(this->input->variable->find(this->words()[word].c_str() + 2));
    }
    if (has_evaluated) this->modify->addstep_compute(this->update->ntimestep + 1);
    return values;
  }
  /// Returns one sum of the last hook's first task, over all ranks.
  double total(int index) const { return totals_.empty() ? 0 : totals_.front()[index]; }

  /// These are the sums of the last hook's tasks.
  std::vector<ReductionResult> totals_;

 private:
  bool outputs_are_from_device_ = false;
};

}  // namespace mdaccel::lammps
