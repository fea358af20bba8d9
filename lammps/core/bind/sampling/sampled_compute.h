// These are the base classes of the computes that work through the Sampler.
#pragma once

#include "lammps/core/bind/device_compute.h"
#include "lammps/core/bind/sampling/per_atom_source.h"
#include "lammps/core/bind/sampling/sampler.h"
#include "lammps/core/host/arguments.h"

namespace mdaccel::lammps {

/// Works out from a compute's per-atom inputs whether it runs on the device, and what it then needs of the host.
class SampledCompute : public DeviceCompute {
 public:
  bool can_run_with(const DataMaskSurvey& survey) const override {
    const std::vector<std::string> inputs = atom_inputs();
    return (survey.has_doubles() || !needs_doubles()) &&
           std::all_of(inputs.begin(), inputs.end(), [&](const std::string& word) { return survey.can_sample(word); });
  }
  DataMask data_mask(const DataMaskSurvey& survey) const override { return survey.of_atom_inputs(atom_inputs()); }

 protected:
  /// Returns the words that the compute gives to Sampler::of, with any wildcards expanded.
  virtual std::vector<std::string> atom_inputs() const { return {}; }
  /// Returns whether the compute stays on the host in single precision, as it must if its values hold positions or IDs.
  virtual bool needs_doubles() const { return true; }
};

/// A compute with a global scalar, vector or array is sampled through this interface.
class GlobalSample : public SampledCompute, public Replayable {
 public:
  /// Records the work of one invocation, and returns what fills in all global outputs. That function may be called
  /// more than once, and many steps later, with LAMMPS's step and box set back. It must not touch the device.
  virtual Finish record(Sampler& sampler) = 0;

  Replay record_replay(Sampler& sampler) override {
    return [this, finish = record(sampler)](const std::function<void()>& hook) {
      const Temporarily replays(replayed_, &finish);
      hook();
    };
  }

 protected:
  /// Fills in the outputs from the device, or from the sample that is being replayed. Returns false if the CPU style
  /// must do it.
  bool fill_outputs(LAMMPS* lmp, const Compute& compute) {
    Sampler* sampler = replayed_ != nullptr ? nullptr : Sampler::serving(lmp, compute);
    if (sampler == nullptr && replayed_ == nullptr) return false;
    guarded(lmp, [&] { sampler != nullptr ? sampler->finish_now(record(*sampler)) : (*replayed_)(); });
    return true;
  }

 private:
  const Finish* replayed_ = nullptr;
};

/// Moves a CPU compute with global outputs to the device. The CPU style still serves between runs, and whenever the
/// host has everything.
template <typename CpuStyle>
class GlobalOnDevice : public ComputeWithArguments<CpuStyle>, public GlobalSample {
 public:
  using ComputeWithArguments<CpuStyle>::ComputeWithArguments;

  double compute_scalar() override { return sample(this->invoked_scalar) ? this->scalar : CpuStyle::compute_scalar(); }
  void compute_vector() override {
    if (!sample(this->invoked_vector)) CpuStyle::compute_vector();
  }
  void compute_array() override {
    if (!sample(this->invoked_array)) CpuStyle::compute_array();
  }

  void rehearse(System& /*system*/) override {
    Sampler* sampler = Sampler::serving(this->lmp, *this);
    if (sampler == nullptr) return;
    record(*sampler);
    sampler->log().fetch();
  }

 private:
  bool sample(bigint& invoked) {
    if (!fill_outputs(this->lmp, *this)) return false;
    invoked = this->update->ntimestep;
    return true;
  }
};

/// Moves a CPU compute with a per-atom output to the device. Tasks read it there, and host code gets a copy.
template <typename CpuStyle>
class PerAtomOnDevice : public ComputeWithArguments<CpuStyle>, public SampledCompute, public PerAtomSource {
 public:
  using ComputeWithArguments<CpuStyle>::ComputeWithArguments;
  ~PerAtomOnDevice() noexcept override { point_to_cpu_output(); }

  bool has_atom_values(const DataMaskSurvey& survey) const override { return survey.runs_on_device(*this); }

  void compute_peratom() override {
    point_to_cpu_output();
    Sampler* sampler = Sampler::serving(this->lmp, *this);
    if (sampler == nullptr) return CpuStyle::compute_peratom();
    this->invoked_peratom = this->update->ntimestep;
    guarded(this->lmp, [&] { copy_ = sampler->download(*this); });
    const auto width = static_cast<std::size_t>(std::max(this->size_peratom_cols, 1));
    rows_.resize(this->atom->nmax);
    copy_.resize(rows_.size() * width);
    for (std::size_t row = 0; row < rows_.size(); ++row) rows_[row] = &copy_[row * width];
    cpu_output_ = {this->vector_atom, this->array_atom};
    if (this->size_peratom_cols == 0) {
      this->vector_atom = copy_.data();
    } else {
      this->array_atom = rows_.data();
    }
  }

 private:
  // The CPU styles set these two pointers only when they grow their arrays, and some free them.
  void point_to_cpu_output() {
    if (cpu_output_) std::tie(this->vector_atom, this->array_atom) = *cpu_output_;
    cpu_output_.reset();
  }

  std::vector<double> copy_;
  std::vector<double*> rows_;
  std::optional<std::pair<double*, double**>> cpu_output_;
};

}  // namespace mdaccel::lammps
