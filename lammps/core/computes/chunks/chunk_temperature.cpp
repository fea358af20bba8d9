#include "compute_temp_chunk.h"
#include "lammps/core/computes/chunks/per_chunk.h"
#include "lammps/core/computes/chunks/thermal_velocity.h"
#include "lammps/core/private_members.h"
#include "lammps/core/styles.h"

namespace mdaccel::lammps {
namespace {

MDACCEL_OPEN_ANY_MEMBER(ComputeTempChunk, id_bias);
MDACCEL_OPEN_ANY_MEMBER(ComputeTempChunk, adof);
MDACCEL_OPEN_ANY_MEMBER(ComputeTempChunk, cdof);
MDACCEL_OPEN_ANY_MEMBER(ComputeTempChunk, comstep);
MDACCEL_OPEN_ANY_MEMBER(ComputeTempChunk, vcmall);

/// This is compute temp/chunk. With v the velocity less any bias, and u that of the chunk's center of mass,
///   temp = (sum of m v^2) / ((cdof + adof N) k_B),  kecom = M u^2 / 2,  internal = (sum of m (v - u)^2) / 2
/// Under `com yes`, u is also the compute's own bias, which only the CPU style can take off for a thermostat.
class ChunkTemperature : public PerChunk<LAMMPS_NS::ComputeTempChunk> {
 public:
  using PerChunk::PerChunk;

  bool can_run_with(const DataMaskSurvey& survey) const override {
    return PerChunk::can_run_with(survey) && has_bias_on_device(survey, bias());
  }
  DataMask data_mask(const DataMaskSurvey& survey) const override {
    return PerChunk::data_mask(survey) | (bias() != nullptr ? survey.of_compute(*bias()) : DataMask{});
  }

  double compute_scalar() override {
    if (tempbias != 0 && system_if_host_is_stale(lmp) == nullptr) return measure_on_host();
    PerChunk::compute_scalar();
    if (std::exchange(lacks_freedom_, false)) error->all(FLERR, "Temperature compute degrees of freedom < 0");
    return scalar;
  }

  void remove_bias_all() override {
    if (step_of_sample_ > this->*comstep_in(this)) measure_on_host();
    ComputeTempChunk::remove_bias_all();
  }

  Finish record(Sampler& sampler) override {
    const Chunks chunks = chunks_now(sampler);
    const Value3 v = thermal_velocity(lmp, sampler, bias());
    const Value3 u = tempbias != 0 || array_flag != 0 ? center_velocity(sampler, chunks, v) : Value3{};
    const Value3 internal = v - u;
    const auto& [x, y, z] = tempbias != 0 ? internal : v;
    const Value m = values::mass();
    std::vector<Value> terms = with_components({}, m * Value3{x * x, y * y, z * z}, m * Value3{x * y, x * z, y * z});
    if (array_flag != 0) terms.insert(terms.end(), {m * dot(u, u), m * dot(internal, internal)});
    if (!sampler.is_rehearsing()) step_of_sample_ = update->ntimestep;
    return [this, reading = reduce(sampler, chunks, terms)] {
      fill_totals(reading);
      if (array_flag != 0) fill_rows(reading);
    };
  }

 private:
  Compute* bias() const {
    const char* name = this->*id_bias_in(this);
    return name != nullptr ? modify->get_compute_by_id(name) : nullptr;
  }

  double measure_on_host() {
    Sampler* sampler = Sampler::find(lmp);
    auto* assigner = dynamic_cast<ChunkAtom*>(cchunk);
    if (sampler != nullptr && assigner != nullptr) guarded(lmp, [&] { assigner->return_ids(*sampler); });
    step_of_sample_ = -1;
    return ComputeTempChunk::compute_scalar();  // NOLINT(bugprone-parent-virtual-call): the host's loop
  }

  // The CPU style finds these once in a step, so those of a thermostat on the host hold for the rest of it.
  Value3 center_velocity(Sampler& sampler, const Chunks& chunks, const Value3& v) {
    if (this->*comstep_in(this) != update->ntimestep || chunks.count > maxchunk)
      return mean_in_chunk(sampler, chunks, v);
    std::vector<double> rows;
    for (int chunk = 0; chunk < chunks.count; ++chunk) {
      const double* u = (this->*vcmall_in(this))[chunk];
      rows.insert(rows.end(), {0, 1, u[0], u[1], u[2]});
    }
    table_of_means(sampler).assign(chunks, rows);
    const std::vector<Value> columns = table_of_means(sampler).spread();
    return {columns[1], columns[2], columns[3]};
  }

  double freedom_of(double chunks, double atoms) const {
    return chunks * this->*cdof_in(this) + atoms * this->*adof_in(this);
  }
  double temperature_of(double twice_energy, double freedom) const {
    return freedom > 0 ? twice_energy / (freedom * force->boltz) : 0;
  }

  void fill_totals(const ChunkReading& reading) {
    double atoms = 0;
    std::fill_n(vector, 6, 0.0);
    for (int chunk = 0; chunk < reading.chunks(); ++chunk) {
      atoms += reading.atoms(chunk);
      for (int k = 0; k < 6; ++k) vector[k] += force->mvv2e * reading.sums(chunk)[k];
    }
    const double freedom = freedom_of(reading.chunks(), atoms);
    lacks_freedom_ = freedom < 0 && atoms > 0;
    scalar = temperature_of(vector[0] + vector[1] + vector[2], freedom);
  }

  void fill_rows(const ChunkReading& reading) {
    set_rows(reading.chunks());
    for (int column = 0; column < size_array_cols; ++column) {
      const bool is_temperature = words().at(1 + column) == "temp";
      const int term = words().at(1 + column) == "kecom" ? 6 : 7;
      for (int chunk = 0; chunk < reading.chunks(); ++chunk) {
        const double* sums = reading.sums(chunk);
        array[chunk][column] = is_temperature ? temperature_of(force->mvv2e * (sums[0] + sums[1] + sums[2]),
                                                               freedom_of(1, reading.atoms(chunk)))
                                              : force->mvv2e * sums[term] / 2;
      }
    }
  }

  /// This is the step of the last sample on the device, unless the CPU style has found the bias since.
  bigint step_of_sample_ = -1;
  bool lacks_freedom_ = false;
};

}  // namespace

void add_chunk_temperature(LAMMPS* lmp) { add_compute<ChunkTemperature>(lmp, "temp/chunk", Reach::owned_atoms); }

}  // namespace mdaccel::lammps
