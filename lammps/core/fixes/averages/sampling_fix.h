// These are the base classes of the fixes that sample per-atom inputs at the end of a step.
#pragma once

#include "lammps/core/bind/device_fix.h"
#include "lammps/core/bind/sampling/per_atom_source.h"
#include "lammps/core/bind/sampling/stored_rows.h"
#include "lib/ops/values/sources.h"

namespace mdaccel::lammps {

/// Gives a fix with a device version a second mask, for when it runs on the host.
class ObserverOnHost : public Observer {
 public:
  DataMask data_mask(const DataMaskSurvey& survey) const final { return data_mask_on_host(survey); }

 protected:
  virtual DataMask data_mask_on_host(const DataMaskSurvey& survey) const = 0;
};

/// Moves a CPU fix that samples per-atom inputs to the device, if that has all of them.
template <typename CpuStyle>
class AtomSamplingFix : public FixOnDevice<CpuStyle>, public ObserverOnHost {
 public:
  using FixOnDevice<CpuStyle>::FixOnDevice;

  std::string unsupported_reason(const DataMaskSurvey& survey) const override {
    if (!survey.has_doubles()) return "sampling in single precision";
    const auto lacking =
        std::find_if_not(inputs_.begin(), inputs_.end(), [&](const auto& word) { return survey.can_sample(word); });
    return lacking != inputs_.end() ? "the input " + *lacking : "";
  }
  bool can_rehearse() const override { return true; }
  bool allows_timestep_on_device() const override { return true; }

 protected:
  // The sampler catches up for an input that needs it.
  bool plan_ahead(const Placement& /*placement*/) override { return true; }
  bool reads_time_alone() const override { return true; }

  DataMask data_mask_of_variables(const DataMaskSurvey& survey) const override {
    return survey.of_atom_inputs(inputs_);
  }
  DataMask data_mask_on_host(const DataMaskSurvey& survey) const override {
    return survey.of_references(inputs_) | survey.of_sampling();
  }

  /// Returns the sampler, for a hook on the device.
  Sampler& sampler() { return *this->session().sampler; }

  /// Runs `work`, which takes inputs from the sampler, and asks for the tallies that those need on `next_step` too.
  template <typename Work>
  void sample_until(bigint next_step, const Work& work) {
    if (!this->is_rehearsing()) this->modify->clearstep_compute();
    work();
    if (!this->is_rehearsing()) this->modify->addstep_compute(next_step);
  }

  /// Returns the values of all inputs.
  std::vector<Value> sample_inputs() {
    std::vector<Value> sampled;
    sampled.reserve(inputs_.size());
    for (const std::string& word : inputs_) sampled.push_back(sampler().of(word));
    return sampled;
  }

  /// The subclass's constructor sets these words, with any wildcards expanded.
  std::vector<std::string> inputs_;
};

/// Adds a per-atom output with a column for each input. Tasks can read it on whichever side the fix runs.
template <typename CpuStyle>
class AtomStoringFix : public AtomSamplingFix<CpuStyle>, public PerAtomSource {
 public:
  using AtomSamplingFix<CpuStyle>::AtomSamplingFix;

  bool has_atom_values(const DataMaskSurvey& survey) const override { return survey.has_doubles(); }
  Value atom_value(Sampler& sampler, int column) override { return values::number_in(rows(sampler), width(), column); }

  void end_of_step() final {
    if (this->on_device()) return record(rows(this->sampler()));
    CpuStyle::end_of_step();
    if (Sampler* sampler = Sampler::find(this->lmp)) rows(*sampler).on_host(Access::modify);
  }

 protected:
  /// Records the work of end_of_step.
  virtual void record(Field& stored) = 0;

  int width() const { return std::max(this->size_peratom_cols, 1); }

 private:
  Field& rows(Sampler& sampler) {
    return stored_rows(sampler, this, width(),
                       [this] { return this->size_peratom_cols == 0 ? this->vector_atom : flat(this->array_atom); });
  }
};

}  // namespace mdaccel::lammps
