// These are fix ave/histo and ave/histo/weight.
#include <numeric>

#include "fix_ave_histo.h"
#include "fix_ave_histo_weight.h"
#include "lammps/core/bind/sampling/atom_attributes.h"
#include "lammps/core/bind/sampling/averaging_schedule.h"
#include "lammps/core/fixes/averages/sample_plan.h"
#include "lammps/core/fixes/averages/sampling_fix.h"
#include "lammps/core/styles.h"
#include "lib/output/sums/histogram.h"

namespace mdaccel::lammps {
namespace {

/// Counts per-atom values on the device. Their counts join the CPU style's own on the steps of its output, and the
/// averaging, the file and the outputs are inherited. Global values go to the CPU style, in batches where they can.
template <typename CpuStyle, Histogram::Weights weights>
class HistogramFix : public AtomSamplingFix<CpuStyle>, public AveragingSchedule, public BatchedFix {
  using Base = AtomSamplingFix<CpuStyle>;

 public:
  HistogramFix(LAMMPS* lmp, int count, char** command) : Base(lmp, count, command), AveragingSchedule(command) {
    const std::vector<std::string> given(command + 9, command + count);
    this->inputs_ = this->kind == per_atom_kind
                        ? expand_atom_inputs(lmp, given, this->nvalues)
                        : std::vector(given.begin(), std::find_if_not(given.begin(), given.end(), is_reference));
  }

  int hooks_due(bigint step) const override { return step >= this->nvalid ? AveragingSchedule::hooks_due(step) : 0; }

  std::string unsupported_reason(const DataMaskSurvey& survey) const override {
    if (this->kind != per_atom_kind)
      return this->kind == global_kind ? "counting global values" : "counting local values";
    if (this->nbins > Histogram::most_bins)
      return fmt::format("a histogram of more than {} bins", Histogram::most_bins);
    // The CPU style then counts the weights as values too.
    const std::string& last = this->inputs_.back();
    if (weights != Histogram::Weights::none && last[0] == 'v' && !is_reference(last)) return "a velocity as the weight";
    return Base::unsupported_reason(survey);
  }

  bool is_batched(Sampler& sampler) override { return this->kind == global_kind && sample_plan(sampler).is_possible(); }

  bool defer(Sampler& sampler) override {
    if (!is_batched(sampler)) return false;
    auto sample = sample_plan(sampler).record(next_sample_after(this->update->ntimestep));
    if (sample) sampler.batch().add(*this, std::move(*sample));
    return sample.has_value();
  }

  void end_of_step() override {
    if (this->is_rehearsing()) {
      histogram_.value().add(this->sample_inputs());
      if (this->update->ntimestep % this->nfreq == 0) finish_later();
      return;
    }
    if (this->update->ntimestep != this->nvalid) return;
    if (this->irepeat == 0) start_over();
    if (!this->on_device()) {
      // An earlier run may have begun this histogram on the device.
      if (histogram_ && !histogram_->is_empty()) add_counts(guarded(this->lmp, [&] { return histogram_->take(); }));
      return CpuStyle::end_of_step();
    }
    const bigint next = next_sample_after(this->update->ntimestep);
    this->sample_until(next, [&] { histogram_.value().add(this->sample_inputs()); });
    this->nvalid = next;
    this->irepeat = (this->irepeat + 1) % this->nrepeat;
    if (this->irepeat == 0) finish_later();
  }

 private:
  // These are the CPU style's codes, and its extreme of no values.
  static constexpr int global_kind = 1;
  static constexpr int per_atom_kind = 2;
  static constexpr double far = 1e20;
  // Larger histograms would make a batch take too much memory.
  static constexpr int most_bins_in_batches = 4096;

  SamplePlan& sample_plan(Sampler& sampler) {
    auto& plan = sampler.own<std::optional<SamplePlan>>(this);
    if (plan) return *plan;
    std::vector<Word> references;
    for (const std::string& word : this->inputs_) references.push_back({word});
    return plan.emplace(this->lmp, sampler, references);
  }

  DataMask data_mask_on_host(const DataMaskSurvey& survey) const override {
    return this->kind == global_kind ? survey.of_references(this->inputs_) : Base::data_mask_on_host(survey);
  }

  bool plan_ahead(const Placement& placement) override {
    if (!histogram_) {
      const std::optional<std::string> given = this->value_of("beyond");
      const int beyond = given == "extra" ? BEYOND_EXTRA : given == "end" ? BEYOND_END : BEYOND_IGNORE;
      histogram_.emplace(this->system().program(), this->system().atoms(),
                         Histogram::Settings{this->lo, this->hi, this->bininv, this->nbins, beyond, this->group_bits(),
                                             this->nvalues, weights});
    }
    return Base::plan_ahead(placement);
  }

  void start_over() {
    if (histogram_) histogram_->clear();
    std::fill_n(this->bin, this->nbins, 0.0);
    std::copy_n(std::array{0.0, 0.0, far, -far}.begin(), 4, this->stats);
  }

  void add_counts(const Histogram::Counts& counts) {
    if (this->system().context().device().is_on_standby()) return;
    std::transform(counts.bins.begin(), counts.bins.end(), this->bin, this->bin, std::plus());
    auto& [total, missing, least, greatest] = this->stats;
    total = std::accumulate(counts.bins.begin(), counts.bins.end(), total);
    missing += counts.missing;
    least = std::min(least, counts.least);
    greatest = std::max(greatest, counts.greatest);
  }

  /// Has the CPU style finish the histogram once its counts have come. The host's share goes with them, since the next
  /// histogram may have begun by then.
  void finish_later() {
    Sampler& sampler = this->sampler();
    std::vector<double> of_host(this->stats, this->stats + 4);
    of_host.insert(of_host.end(), this->bin, this->bin + this->nbins);
    const Replay finish = [this, of_host, counts = histogram_.value().send(sampler.log())](
                              const std::function<void()>& /*hook*/) mutable {
      const Temporarily has_bins(this->bin, of_host.data() + 4);
      const Temporarily is_due(this->nvalid, this->update->ntimestep);
      const Temporarily is_last(this->irepeat, this->nrepeat);
      const Temporarily adds_no_values(this->values, {});
      std::swap_ranges(this->stats, this->stats + 4, of_host.begin());
      add_counts(Histogram::Counts(counts.on_this_rank()));
      LAMMPS_NS::FixAveHisto::end_of_step();  // NOLINT(bugprone-parent-virtual-call): the weights are in the counts
      std::swap_ranges(this->stats, this->stats + 4, of_host.begin());
    };
    const bool is_deferred = this->nbins <= most_bins_in_batches;
    if (is_deferred) sampler.batch().add(*this, {finish});
    if (!is_deferred || sampler.batch().is_full()) sampler.catch_up();
    if (!is_deferred && !this->is_rehearsing()) finish({});
  }

  std::optional<Histogram> histogram_;
};

}  // namespace

void add_histograms(LAMMPS* lmp) {
  add_fix<HistogramFix<LAMMPS_NS::FixAveHisto, Histogram::Weights::none>>(lmp, "ave/histo");
  add_fix<HistogramFix<LAMMPS_NS::FixAveHistoWeight, Histogram::Weights::second_value>>(lmp, "ave/histo/weight");
}

}  // namespace mdaccel::lammps
