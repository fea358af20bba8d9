#include "arg_info.h"
#include "fix_ave_chunk.h"
#include "lammps/core/bind/device_fix.h"
#include "lammps/core/bind/sampling/averaging_schedule.h"
#include "lammps/core/computes/chunks/chunk_atom.h"
#include "lammps/core/computes/chunks/thermal_velocity.h"
#include "lammps/core/host/host_differences.h"
#include "lammps/core/private_members.h"
#include "lammps/core/styles.h"
#include "lib/ops/values/sources.h"

namespace mdaccel::lammps {
namespace {

MDACCEL_OPEN_ANY_MEMBER(FixAveChunk, values);
MDACCEL_OPEN_ANY_MEMBER(FixAveChunk, nrepeat);
MDACCEL_OPEN_ANY_MEMBER(FixAveChunk, irepeat);
MDACCEL_OPEN_ANY_MEMBER(FixAveChunk, nvalid);
MDACCEL_OPEN_ANY_MEMBER(FixAveChunk, normflag);
MDACCEL_OPEN_ANY_MEMBER(FixAveChunk, scaleflag);
MDACCEL_OPEN_ANY_MEMBER(FixAveChunk, ave);
MDACCEL_OPEN_ANY_MEMBER(FixAveChunk, biasflag);
MDACCEL_OPEN_ANY_MEMBER(FixAveChunk, id_bias);
MDACCEL_OPEN_ANY_MEMBER(FixAveChunk, adof);
MDACCEL_OPEN_ANY_MEMBER(FixAveChunk, cdof);
MDACCEL_OPEN_ANY_MEMBER(FixAveChunk, idchunk);
MDACCEL_OPEN_ANY_MEMBER(FixAveChunk, cchunk);
MDACCEL_OPEN_ANY_MEMBER(FixAveChunk, nchunk);
MDACCEL_OPEN_ANY_MEMBER(FixAveChunk, lockforever);
MDACCEL_OPEN_ANY_MEMBER(FixAveChunk, count_many);
MDACCEL_OPEN_ANY_MEMBER(FixAveChunk, count_sum);
MDACCEL_OPEN_ANY_MEMBER(FixAveChunk, values_many);
MDACCEL_OPEN_ANY_MEMBER(FixAveChunk, allocate);

/// This is fix ave/chunk. The device adds up a window's samples, and the CPU style holds those that the host has taken,
/// in set-up or in an earlier run. At the window's end it gets the device's totals, and is called for one more sample
/// of no atoms. Its normalization, its running averages and its file are thus inherited.
class ChunkAverage : public FixOnDevice<LAMMPS_NS::FixAveChunk>, public AveragingSchedule {
 public:
  ChunkAverage(LAMMPS* lmp, int count, char** words) : FixOnDevice(lmp, count, words), AveragingSchedule(words) {}

  std::string unsupported_reason(const DataMaskSurvey& survey) const override {
    if (!survey.has_doubles()) return "single precision";
    const char* name = this->*idchunk_in(this);
    if (ChunkAtom::on_device(lmp, survey, name) == nullptr) return std::string("compute ") + name;
    for (const std::string& word : references()) {
      if (!survey.can_sample(word)) return word;
    }
    return has_bias_on_device(survey, bias()) ? "" : "the bias of compute " + plain_name(bias()->style);
  }

  DataMask data_mask(const DataMaskSurvey& survey) const override {
    return survey.of_atom_inputs(references()) | (bias() != nullptr ? survey.of_compute(*bias()) : DataMask{});
  }

  bool can_rehearse() const override { return true; }
  bool allows_timestep_on_device() const override { return true; }

  void end_of_step() override {
    if (!on_device()) return FixAveChunk::end_of_step();
    Sampler& sampler = *Sampler::find(lmp);
    if (is_rehearsing()) return add_sample(sampler, {assigner().count(sampler), assigner().ids(sampler), group_bits()});
    const bigint step = update->ntimestep;
    if (step != this->*nvalid_in(this)) return;
    if (waits_for_time_) sampler.catch_up();
    modify->clearstep_compute();
    const bool opens_window = this->*irepeat_in(this) == 0;
    if (opens_window) open_window(assigner().count(sampler));
    const Value ids = assigner().ids(sampler);
    // The IDs' computes may not be invoked again until the next window.
    if (opens_window && assigner().computeflag != 0) modify->addstep_compute(step + global_freq);
    add_sample(sampler, {this->*nchunk_in(this), ids, group_bits()});
    has_totals_ = true;
    const int samples = this->*nrepeat_in(this);
    if (++(this->*irepeat_in(this)) < samples) return modify->addstep_compute(this->*nvalid_in(this) += nevery);
    modify->addstep_compute(step + global_freq - bigint{samples - 1} * nevery);
    close_window(sampler);
  }

  // This may come while recorded samples wait behind a halt, so more totals can follow.
  void return_to_host() override {
    if (has_totals_) hand_over(totals_.value().take());
  }

 private:
  using Kind = LAMMPS_NS::ArgInfo;
  // These are the CPU style's codes for `norm sample` or `norm none`, for `norm none` alone, and for `ave one`.
  static constexpr int norm_by_sample = 0;
  static constexpr int unscaled = 0;
  static constexpr int ave_one = 0;

  static bool is_named(int kind) { return kind == Kind::COMPUTE || kind == Kind::FIX || kind == Kind::VARIABLE; }
  static bool is_density(int kind) { return kind == Kind::DENSITY_NUMBER || kind == Kind::DENSITY_MASS; }

  bool plan_ahead(const Placement& /*placement*/) override {
    has_totals_ = false;
    waits_for_time_ = !modify->get_fix_by_style("^dt/reset").empty() && differences::variable_count(lmp) > 0;
    return true;
  }
  // The sampler waits for whatever else the inputs need.
  bool reads_time_alone() const override { return true; }

  const auto& inputs() const { return this->*values_in(this); }
  LAMMPS_NS::ComputeChunkAtom& cpu_assigner() const { return *(this->*cchunk_in(this)); }
  ChunkAtom& assigner() const { return dynamic_cast<ChunkAtom&>(cpu_assigner()); }
  bool normalizes_each_sample() const { return this->*normflag_in(this) == norm_by_sample; }

  std::vector<std::string> references() const {
    std::vector<std::string> named{std::string("c_") + this->*idchunk_in(this)};
    for (const auto& input : inputs()) {
      if (is_named(input.which)) named.push_back(word_of_input(input.which, input.id, input.argindex));
    }
    return named;
  }

  /// Returns the compute whose bias is taken off, if there is one and a temperature needs it.
  Compute* bias() const {
    const auto is_temperature = [](const auto& input) { return input.which == Kind::TEMPERATURE; };
    if (this->*biasflag_in(this) == 0 || std::none_of(inputs().begin(), inputs().end(), is_temperature)) return nullptr;
    return modify->get_compute_by_id(this->*id_bias_in(this));
  }

  Value term_of(Sampler& sampler, int kind, const std::string& name, int index) {
    if (is_named(kind)) return sampler.of(word_of_input(kind, name, index));
    if (kind == Kind::V) return values::velocity().at(index);
    if (kind == Kind::F) return values::force().at(index);
    if (kind == Kind::TEMPERATURE) {
      const Value3 v = thermal_velocity(lmp, sampler, bias());
      return values::mass() * dot(v, v);
    }
    const Value amount = kind == Kind::DENSITY_NUMBER ? 1 : values::mass();
    return is_density(kind) && normalizes_each_sample() ? amount / assigner().volume_scale() : amount;
  }

  std::vector<ChunkTotals::Divisor> divisors() const {
    std::vector<ChunkTotals::Divisor> all(1 + inputs().size());
    for (std::size_t k = 0; k < inputs().size() && normalizes_each_sample(); ++k) {
      if (inputs()[k].which == Kind::TEMPERATURE) {
        all[1 + k] = {this->*cdof_in(this), this->*adof_in(this)};
      } else if (!is_density(inputs()[k].which) && this->*scaleflag_in(this) != unscaled) {
        all[1 + k] = {0, 1};
      }
    }
    return all;
  }

  void add_sample(Sampler& sampler, const Chunks& chunks) {
    std::vector<Value> terms;
    for (const auto& input : inputs()) terms.push_back(term_of(sampler, input.which, input.id, input.argindex));
    auto& table = sampler.own<ChunkTable>(this, system().program(), system().atoms(), static_cast<int>(terms.size()));
    table.reduce(chunks, terms);
    if (normalizes_each_sample()) table.sum_over_ranks();
    if (!totals_) totals_.emplace(system().program(), divisors());
    totals_->add(table);
  }

  void open_window(int chunks) {
    this->*nchunk_in(this) = chunks;
    (this->*allocate_in(this))();
    const bigint step = update->ntimestep;
    const bigint length = bigint{this->*nrepeat_in(this) - 1} * nevery;
    if (this->*ave_in(this) == ave_one) {
      if (length > 0) cpu_assigner().lock(this, step, step + length);
    } else if (std::exchange(this->*lockforever_in(this), 1) == 0) {
      cpu_assigner().lock(this, step, -1);
    }
    std::fill_n(this->*count_many_in(this), chunks, 0.0);
    std::fill_n(this->*count_sum_in(this), chunks, 0.0);
    std::fill_n(flat(this->*values_many_in(this)), chunks * inputs().size(), 0.0);
  }

  /// Adds the device's totals to the CPU style's. That keeps each rank's share, but for the counts of `norm sample`.
  void hand_over(const std::vector<double>& totals) {
    const bool are_normalized = normalizes_each_sample();
    const double scale = assigner().fit_volumes();
    const std::size_t width = 1 + inputs().size();
    for (std::size_t chunk = 0; chunk < totals.size() / width; ++chunk) {
      const double* row = &totals[chunk * width];
      (are_normalized ? this->*count_sum_in(this) : this->*count_many_in(this))[chunk] += row[0];
      if (row[0] == 0 || (are_normalized && comm->me != 0)) continue;
      for (std::size_t k = 0; k < inputs().size(); ++k) {
        const double factor = are_normalized ? units_of(inputs()[k].which, chunk, scale) : 1;
        (this->*values_many_in(this))[chunk][k] += factor * row[1 + k];
      }
    }
  }

  /// Returns the factor that the device has left out of a normalized sample.
  double units_of(int kind, std::size_t chunk, double volume_scale) const {
    if (!is_density(kind)) return kind == Kind::TEMPERATURE ? force->mvv2e / force->boltz : 1;
    const double* volumes = cpu_assigner().chunk_volume_vec;
    const double volume = volumes != nullptr ? volumes[chunk] : cpu_assigner().chunk_volume_scalar;
    return (kind == Kind::DENSITY_MASS ? force->mv2d : 1) * volume_scale / volume;
  }

  void close_window(Sampler& sampler) {
    // A fault must stop the run before the file shows its step.
    sampler.catch_up();
    return_to_host();
    has_totals_ = false;
    auto unnamed = inputs();
    for (auto& input : unnamed) {
      if (is_named(input.which)) input.which = Kind::NONE;
    }
    const Temporarily invokes_nothing(this->*values_in(this), unnamed);
    const Temporarily no_bias(this->*biasflag_in(this), 0);
    assigner().without_atoms([&] { FixAveChunk::end_of_step(); });
  }

  std::optional<ChunkTotals> totals_;
  /// This is true from the device's first sample in a window or a run until the end of that.
  bool has_totals_ = false;
  /// This is true if the device may choose the time step, and a variable may read the time.
  bool waits_for_time_ = false;
};

}  // namespace

void add_ave_chunk(LAMMPS* lmp) {
  add_fix<ChunkAverage>(lmp, "ave/chunk", HostUses{0, 0, Invokes::variables_and_computes});
}

}  // namespace mdaccel::lammps
