#pragma once

#include "compute_chunk.h"
#include "lammps/core/computes/chunks/chunk_atom.h"
#include "lib/ops/values/sources.h"

namespace mdaccel::lammps {

/// Holds the sums of some terms by chunk, on their way to the host.
class ChunkReading {
 public:
  ChunkReading(Sampler& sampler, const ChunkTable& table)
      : rows_(sampler.read(table.buffer(), table.size(), SampleLog::Number::accum)),
        chunks_(table.chunks()),
        width_(table.width()) {}

  int chunks() const { return chunks_; }
  /// These two return the number of atoms in a chunk, from 0, and the sums of its terms. Both are over all ranks.
  double atoms(int chunk) const { return *row(chunk); }
  const double* sums(int chunk) const { return row(chunk) + 1; }
  /// Returns this rank's rows of the ChunkTable.
  const std::vector<double>& on_this_rank() const { return rows_.on_this_rank(); }

 private:
  const double* row(int chunk) const { return &rows_.over_ranks()[static_cast<std::size_t>(chunk) * width_]; }

  Reading rows_;
  int chunks_;
  int width_;
};

/// Returns some values followed by the components of some vectors.
template <typename... Vectors>
std::vector<Value> with_components(std::vector<Value> terms, const Vectors&... vectors) {
  (terms.insert(terms.end(), vectors.begin(), vectors.end()), ...);
  return terms;
}

/// This is the base of the computes that give a row for each chunk. It runs on the device if its chunk/atom does.
template <typename CpuStyle>
class PerChunk : public GlobalOnDevice<CpuStyle> {
 public:
  using GlobalOnDevice<CpuStyle>::GlobalOnDevice;

  bool can_run_with(const DataMaskSurvey& survey) const override {
    return ChunkAtom::on_device(this->lmp, survey, this->idchunk) != nullptr && SampledCompute::can_run_with(survey);
  }

  int lock_length() override {
    Sampler* sampler = Sampler::serving(this->lmp, *this);
    if (sampler == nullptr) return CpuStyle::lock_length();
    return this->nchunk = guarded(this->lmp, [&] { return assignment().count(*sampler); });
  }

 protected:
  std::vector<std::string> atom_inputs() const override { return {std::string("c_") + this->idchunk}; }

  ChunkAtom& assignment() { return dynamic_cast<ChunkAtom&>(*this->cchunk); }
  /// Returns this step's chunks of the compute's group.
  Chunks chunks_now(Sampler& sampler) { return assignment().chunks(sampler, group_bits_of(*this)); }

  /// Records the reduction of some terms, which must be as many on every step.
  ChunkReading reduce(Sampler& sampler, const Chunks& chunks, const std::vector<Value>& terms,
                      ChunkTable::Combine combine = ChunkTable::Combine::sum) {
    ChunkTable& table = own_table<ChunkTable>(sampler, static_cast<int>(terms.size()));
    table.reduce(chunks, terms, combine);
    return {sampler, table};
  }

  /// Returns the table in which the means of a vector go from the chunks to their atoms: a weight, and three products.
  ChunkTable& table_of_means(Sampler& sampler) { return own_table<Means>(sampler, 4); }
  /// Returns the mean of a vector over each atom's chunk, weighted by mass.
  Value3 mean_in_chunk(Sampler& sampler, const Chunks& chunks, const Value3& quantity) {
    ChunkTable& table = table_of_means(sampler);
    table.reduce(chunks, with_components({values::mass()}, values::mass() * quantity));
    table.sum_over_ranks();
    const std::vector<Value> sums = table.spread();
    return {sums[1] / sums[0], sums[2] / sums[0], sums[3] / sums[0]};
  }

  /// Gives the CPU style's output so many rows.
  void set_rows(int chunks) {
    this->nchunk = chunks;
    if (chunks > this->maxchunk) (this->*&Allocation::allocate)();
    (this->array_flag != 0 ? this->size_array_rows : this->size_vector) = chunks;
  }

 private:
  struct Means : ChunkTable {
    using ChunkTable::ChunkTable;
  };
  // The CPU styles override this method in private.
  struct Allocation : LAMMPS_NS::ComputeChunk {
    using ComputeChunk::allocate;
  };

  template <typename Table>
  ChunkTable& own_table(Sampler& sampler, int terms) {
    return sampler.own<Table>(this, sampler.system().program(), sampler.system().atoms(), terms);
  }
};

}  // namespace mdaccel::lammps
