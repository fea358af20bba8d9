// These are compute property/chunk, reduce/chunk and chunk/spread/atom.
#include "arg_info.h"
#include "compute_chunk_spread_atom.h"
#include "compute_property_chunk.h"
#include "compute_reduce_chunk.h"
#include "lammps/core/computes/chunks/per_chunk.h"
#include "lammps/core/private_members.h"
#include "lammps/core/styles.h"

namespace mdaccel::lammps {
namespace {

/// This is compute property/chunk. Only its counts come from the device.
class ChunkProperty : public PerChunk<LAMMPS_NS::ComputePropertyChunk> {
 public:
  using PerChunk::PerChunk;

  Finish record(Sampler& sampler) override {
    const Chunks chunks = chunks_now(sampler);
    const std::optional<ChunkReading> counts =
        has_word_after_id("count") ? std::optional(reduce(sampler, chunks, {})) : std::nullopt;
    if (sampler.is_rehearsing()) return [] {};
    // A later set-up may change the chunks before this sample is finished.
    std::vector<std::vector<double>> columns;
    for (std::size_t k = 1; k < words().size(); ++k) columns.push_back(known_column(words()[k], chunks.count));
    return [this, counts, columns, rows = chunks.count] {
      set_rows(rows);
      for (std::size_t k = 0; k < columns.size(); ++k) {
        for (int chunk = 0; chunk < rows; ++chunk) {
          (array_flag != 0 ? array[chunk][k] : vector[chunk]) =
              columns[k].empty() ? counts.value().atoms(chunk) : columns[k][chunk];
        }
      }
    };
  }

 private:
  bool has_word_after_id(const char* word) const { return std::count(words().begin() + 1, words().end(), word) > 0; }

  /// Returns the values for `id` or for a word such as `coord2`, and none for `count`.
  std::vector<double> known_column(const std::string& word, int chunks) const {
    std::vector<double> column;
    for (int chunk = 0; chunk < chunks && word != "count"; ++chunk)
      column.push_back(word == "id" ? cchunk->chunkID[chunk] : cchunk->coord[chunk][word.back() - '1']);
    return column;
  }
};

MDACCEL_OPEN_ANY_MEMBER(ComputeReduceChunk, values);

/// This is compute reduce/chunk. A minimum is the negated maximum of the negated values.
class ChunkReduction : public PerChunk<LAMMPS_NS::ComputeReduceChunk> {
 public:
  using PerChunk::PerChunk;

  Finish record(Sampler& sampler) override {
    const Chunks chunks = chunks_now(sampler);
    const bool is_sum = words().at(1) == "sum";
    const double sign = words().at(1) == "min" ? -1 : 1;
    std::vector<Value> terms;
    for (const std::string& word : reduced_words()) terms.push_back(sign * sampler.of(word));
    const ChunkReading reading =
        reduce(sampler, chunks, terms, is_sum ? ChunkTable::Combine::sum : ChunkTable::Combine::maximum);
    return [this, reading, is_sum, sign, width = terms.size(), ranks = &sampler.system().context().ranks()] {
      std::vector<double> table = reading.on_this_rank();
      is_sum ? ranks->sum(table.data(), table.size()) : ranks->maximize(table.data(), table.size());
      results_.clear();
      for (std::size_t k = 0; k < table.size(); ++k) {
        if (k % (1 + width) > 0) results_.push_back(is_sum ? table[k] : sign * std::max(table[k], -extreme_of_none));
      }
      show_results(reading.chunks(), width);
    };
  }

 private:
  // LAMMPS starts each minimum and maximum from this size.
  static constexpr double extreme_of_none = 1e20;

  std::vector<std::string> reduced_words() const {
    std::vector<std::string> inputs;
    for (const auto& input : this->*values_in(this))
      inputs.push_back(word_of_input(input.which, input.id, input.argindex));
    return inputs;
  }

  std::vector<std::string> atom_inputs() const override {
    std::vector<std::string> inputs = reduced_words();
    inputs.push_back(PerChunk::atom_inputs().front());
    return inputs;
  }

  // The CPU style points to its own arrays again when it next grows them.
  void show_results(int chunks, std::size_t width) {
    set_rows(chunks);
    maxchunk = 0;
    rows_.resize(chunks);
    for (int chunk = 0; chunk < chunks; ++chunk) rows_[chunk] = &results_[chunk * width];
    if (array_flag != 0) {
      array = rows_.data();
    } else {
      vector = results_.data();
    }
  }

  std::vector<double> results_;
  std::vector<double*> rows_;
};

/// This is compute chunk/spread/atom. The host waits for the chunks' numbers, and the device hands them to the atoms.
class ChunkSpread : public PerAtomOnDevice<LAMMPS_NS::ComputeChunkSpreadAtom> {
 public:
  using PerAtomOnDevice::PerAtomOnDevice;

  bool can_run_with(const DataMaskSurvey& survey) const override {
    return ChunkAtom::on_device(lmp, survey, idchunk) != nullptr && !survey.of_references(sources()).copies_atoms();
  }
  DataMask data_mask(const DataMaskSurvey& survey) const override {
    return SampledCompute::data_mask(survey) | survey.of_references(sources());
  }

  Value atom_value(Sampler& sampler, int column) override {
    auto& own = sampler.own<OnDevice>(this, sampler.system(), static_cast<int>(values.size()));
    // A fix may have changed its numbers since, in this very step.
    const auto is_fix = [](const value_t& input) { return input.which == LAMMPS_NS::ArgInfo::FIX; };
    if (own.revision != sampler.revision() || std::any_of(values.begin(), values.end(), is_fix)) {
      const Chunks chunks = dynamic_cast<ChunkAtom&>(*cchunk).chunks(sampler, 0);
      const std::size_t width = own.table.width();
      std::vector<double> rows(chunks.count * width);
      for (std::size_t k = 0; k < values.size(); ++k) {
        const std::vector<double> numbers = values[k].which == LAMMPS_NS::ArgInfo::COMPUTE
                                                ? numbers_of(sampler, *values[k].val.c, values[k].argindex)
                                                : numbers_of(sampler, *values[k].val.f, values[k].argindex);
        for (std::size_t chunk = 0; chunk < std::min<std::size_t>(numbers.size(), chunks.count); ++chunk)
          rows[chunk * width + 1 + k] = numbers[chunk];
      }
      own.table.assign(chunks, rows);
      own.columns = own.table.spread();
      own.revision = sampler.revision();
    }
    return own.columns.at(column);
  }

 private:
  struct OnDevice {
    OnDevice(System& system, int count) : table(system.program(), system.atoms(), count) {}

    ChunkTable table;
    std::vector<Value> columns;
    std::optional<std::uint64_t> revision;
  };

  std::vector<std::string> atom_inputs() const override { return {std::string("c_") + idchunk}; }

  std::vector<std::string> sources() const {
    std::vector<std::string> named;
    named.reserve(values.size());
    for (const auto& input : values) named.push_back(word_of_input(input.which, input.id, 0));
    return named;
  }

  /// These two return a global vector for the index 0, and else a column of a global array, from 1.
  std::vector<double> numbers_of(Sampler& sampler, Compute& source, int index) {
    if (sampler.is_rehearsing()) {
      rehearse_compute(lmp, source);
      return {};
    }
    const int flag = index == 0 ? Compute::INVOKED_VECTOR : Compute::INVOKED_ARRAY;
    if ((source.invoked_flag & flag) == 0) index == 0 ? source.compute_vector() : source.compute_array();
    source.invoked_flag |= flag;
    std::vector<double> numbers(index == 0 ? source.size_vector : source.size_array_rows);
    for (std::size_t k = 0; k < numbers.size(); ++k)
      numbers[k] = index == 0 ? source.vector[k] : source.array[k][index - 1];
    return numbers;
  }

  std::vector<double> numbers_of(Sampler& sampler, Fix& source, int index) {
    if (sampler.is_rehearsing()) return {};
    if (update->ntimestep % source.global_freq != 0)
      error->all(FLERR, "Fix {} used in compute chunk/spread/atom not computed at compatible time", source.id);
    sampler.catch_up();
    std::vector<double> numbers(index == 0 ? source.size_vector : source.size_array_rows);
    for (int k = 0; k < static_cast<int>(numbers.size()); ++k)
      numbers[k] = index == 0 ? source.compute_vector(k) : source.compute_array(k, index - 1);
    return numbers;
  }
};

}  // namespace

void add_chunk_reductions(LAMMPS* lmp) {
  add_compute<ChunkProperty>(lmp, "property/chunk", Reach::owned_atoms);
  add_compute<ChunkReduction>(lmp, "reduce/chunk", Reach::owned_atoms);
  add_compute<ChunkSpread>(lmp, "chunk/spread/atom", Reach::owned_atoms);
}

}  // namespace mdaccel::lammps
