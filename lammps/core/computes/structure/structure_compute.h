// These are the base classes of the computes that look at each atom's neighbors.
#pragma once

#include <memory>

#include "lammps/core/bind/sampling/sampled_compute.h"
#include "lammps/core/computes/structure/compute_list.h"
#include "lib/output/structure/distributions.h"
#include "lib/output/structure/local_structure.h"

namespace mdaccel::lammps {

/// Extends GlobalOnDevice or PerAtomOnDevice for a compute that reads an occasional neighbor list.
template <typename Sampled>
class WithNeighbors : public Sampled {
 public:
  using Sampled::Sampled;

  bool can_run_on_device() const override {
    return this->force->pair != nullptr && has_supported_settings() && can_find_neighbors(this->lmp, list_use());
  }

 protected:
  /// Describes the CPU style's list. It is asked after init(), and only if there is a pair style.
  virtual ListUse list_use() const = 0;
  /// Returns false if the compute has a keyword or a size that only the CPU style supports.
  virtual bool has_supported_settings() const { return true; }
  Neighborhood neighborhood(Sampler& sampler) const {
    return view_neighborhood(this->lmp, sampler.system(), *this, list_use());
  }
  bool needs_doubles() const override { return false; }
};

/// Binds a compute whose array has a column for the ordinate, and two for each distribution.
template <typename CpuStyle>
class DistributionCompute : public WithNeighbors<GlobalOnDevice<CpuStyle>> {
 public:
  using WithNeighbors<GlobalOnDevice<CpuStyle>>::WithNeighbors;

 protected:
  int distribution_count() const { return this->size_array_cols / 2; }
  /// Returns the use of a list in which the compute looks only at atoms of its group, and skips weightless partners.
  ListUse use_within_group(double reach, ListUse::Kind kind) const {
    return {reach, group_bits_of(*this), kind, ListUse::Weightless::skipped};
  }
  /// Fills in the columns of a distribution, which counts from 0.
  void store(int distribution, const std::vector<DistributionBin>& bins) {
    for (std::size_t row = 0; row < bins.size(); ++row) {
      this->array[row][1 + 2 * distribution] = bins[row].density;
      this->array[row][2 + 2 * distribution] = bins[row].cumulative;
    }
  }
};

/// Binds a per-atom compute to a LocalStructure, which works once for all who read it on a step.
template <typename CpuStyle>
class LocalStructureCompute : public WithNeighbors<PerAtomOnDevice<CpuStyle>> {
 public:
  using WithNeighbors<PerAtomOnDevice<CpuStyle>>::WithNeighbors;

  Value atom_value(Sampler& sampler, int column) override { return columns(sampler).value(column); }
  void rehearse(System& /*system*/) override {
    if (Sampler* sampler = Sampler::serving(this->lmp, *this)) columns(*sampler);
  }

  /// Records the work for the present step unless that is done, and returns its results.
  AtomColumns& columns(Sampler& sampler) {
    record_inputs(sampler);
    Kept& kept = sampler.own<Kept>(this);
    if (!kept.structure) kept.structure = make_structure(sampler);
    const std::uint64_t revision = sampler.revision();
    if (std::exchange(kept.revision, revision) != revision) kept.structure->record();
    return kept.structure->columns();
  }

 protected:
  /// Returns the library's version of the compute, for one run.
  virtual std::unique_ptr<LocalStructure> make_structure(Sampler& sampler) = 0;
  /// Records the work of other computes that this one reads.
  virtual void record_inputs(Sampler& /*sampler*/) {}

 private:
  struct Kept {
    std::unique_ptr<LocalStructure> structure;
    std::optional<std::uint64_t> revision;
  };
};

}  // namespace mdaccel::lammps
