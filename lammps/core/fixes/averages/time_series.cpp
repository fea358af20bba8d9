// These fixes sample global values. They stay LAMMPS's own code, but get their samples in batches where they can.
#include "fix_ave_correlate.h"
#include "fix_ave_time.h"
#include "fix_print.h"
#include "fix_vector.h"
#include "lammps/core/bind/sampling/averaging_schedule.h"
#include "lammps/core/fixes/averages/sample_plan.h"
#include "lammps/core/host/arguments.h"
#include "lammps/core/private_members.h"
#include "lammps/core/styles.h"

namespace mdaccel::lammps {

namespace of_ave_time {
MDACCEL_OPEN_MEMBER(FixAveTime, nvalid, bigint);
}
namespace of_ave_correlate {
MDACCEL_OPEN_MEMBER(FixAveCorrelate, nvalid, bigint);
}

namespace {

/// Defers the end_of_step of a CPU fix that only evaluates global values.
template <typename CpuStyle>
class TimeSeries : public FixWithArguments<CpuStyle>, public Observer, public BatchedFix {
 public:
  using FixWithArguments<CpuStyle>::FixWithArguments;

  DataMask data_mask(const DataMaskSurvey& survey) const override { return survey.of_words(inputs()); }
  bool is_batched(Sampler& sampler) override { return has_fixed_steps() && plan(sampler).is_possible(); }

  bool defer(Sampler& sampler) override {
    if (!is_batched(sampler)) return false;
    const bigint step = this->update->ntimestep;
    if (step < first_step() && !sampler.is_rehearsing()) return true;
    std::optional<std::vector<Replay>> sample = plan(sampler).record(step_after(step));
    if (sample) sampler.batch().add(*this, std::move(*sample));
    return sample.has_value();
  }

 protected:
  /// Returns the words that the fix evaluates.
  virtual std::vector<Word> inputs() const = 0;
  virtual bool has_fixed_steps() const { return true; }
  /// Returns a step before which the fix takes no more samples.
  virtual bigint first_step() { return 0; }
  virtual bigint step_after(bigint sample) const { return sample + this->nevery; }

  /// Returns the references among the command's words from `first` on, up to the first keyword.
  std::vector<Word> references_from(std::size_t first) const {
    std::vector<Word> references;
    for (std::size_t k = first; k < this->words().size() && is_reference(this->words()[k]); ++k)
      references.push_back({this->words()[k]});
    return references;
  }

 private:
  SamplePlan& plan(Sampler& sampler) {
    auto& plan = sampler.own<std::optional<SamplePlan>>(this);
    return plan ? *plan : plan.emplace(this->lmp, sampler, inputs());
  }
};

class TimeAverage : public TimeSeries<LAMMPS_NS::FixAveTime>, public AveragingSchedule {
 public:
  TimeAverage(LAMMPS* lmp, int count, char** words) : TimeSeries(lmp, count, words), AveragingSchedule(words) {}

 private:
  std::vector<Word> inputs() const override { return references_from(3); }
  bigint first_step() override { return of_ave_time::nvalid_of(*this); }
  bigint step_after(bigint sample) const override { return next_sample_after(sample); }
};

class TimeCorrelation : public TimeSeries<LAMMPS_NS::FixAveCorrelate> {
 public:
  using TimeSeries::TimeSeries;

 private:
  std::vector<Word> inputs() const override { return references_from(3); }
  bigint first_step() override { return of_ave_correlate::nvalid_of(*this); }
};

class GrowingVector : public TimeSeries<LAMMPS_NS::FixVector> {
 public:
  using TimeSeries::TimeSeries;

 private:
  std::vector<Word> inputs() const override { return references_from(1); }
};

/// This is fix print, whose interval may be a variable and whose text may hold formulas.
class PrintedText : public TimeSeries<LAMMPS_NS::FixPrint> {
 public:
  using TimeSeries::TimeSeries;

 private:
  bool has_fixed_steps() const override { return !is_reference(words().at(0)); }
  std::vector<Word> inputs() const override {
    std::vector<Word> all = words_of_substitutions(words().at(1));
    if (!has_fixed_steps()) all.push_back({words().at(0)});
    return all;
  }
};

}  // namespace

void add_time_series(LAMMPS* lmp) {
  // Without the suffix, these keep no words, and may sample anything.
  constexpr HostUses samples{0, 0, Invokes::variables_and_computes};
  add_fix<TimeCorrelation>(lmp, "ave/correlate", samples);
  add_fix<TimeAverage>(lmp, "ave/time", samples);
  add_fix<GrowingVector>(lmp, "vector");
  add_fix<PrintedText>(lmp, "print");
}

}  // namespace mdaccel::lammps
