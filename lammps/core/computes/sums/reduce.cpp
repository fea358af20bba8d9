// These are compute reduce and reduce/region.
#include "compute_reduce.h"
#include "compute_reduce_region.h"
#include "lammps/core/bind/sampling/atom_attributes.h"
#include "lammps/core/bind/sampling/sampled_compute.h"
#include "lammps/core/host/host_regions.h"
#include "lammps/core/styles.h"
#include "lib/ops/selection.h"
#include "lib/output/sums/reductions.h"

namespace mdaccel::lammps {
namespace {

/// This second instance of the CPU style is given the device's results for this rank's atoms. It then combines the
/// ranks and takes the averages, in whichever way the host's release does that.
class RankCombiner : public LAMMPS_NS::ComputeReduce {
 public:
  RankCombiner(LAMMPS* lmp, int count, char** words) : ComputeReduce(lmp, count, words), term_(term_of_mode()) {
    // For this mode, the CPU style leaves a vector unset.
    if (mode == SUMABS) mode = SUM;
  }

  Reductions::Settings settings() const {
    return {term_, combination(), group_bits_of(*this),
            replace != nullptr ? std::vector(replace, replace + nvalues) : std::vector(nvalues, -1)};
  }

  /// Fills in the scalar or the vector of `owner`.
  void finish(const Reductions::Results& results, Compute& owner) {
    const Temporarily<const Reductions::Results*> serves(results_, &results);
    if (scalar_flag != 0) {
      owner.scalar = compute_scalar();
      return;
    }
    compute_vector();
    std::copy_n(vector, size_vector, owner.vector);
  }

 private:
  // This is LAMMPS's extreme of no atoms.
  static constexpr double far = 1e20;

  Reductions::Term term_of_mode() const {
    if (mode == SUMSQ || mode == AVESQ) return Reductions::Term::square;
    const bool is_plain = mode == SUM || mode == AVE || mode == MINN || mode == MAXX;
    return is_plain ? Reductions::Term::value : Reductions::Term::magnitude;
  }

  Reductions::Combination combination() const {
    if (mode == MINN || mode == MINABS) return Reductions::Combination::minimum;
    return mode == MAXX || mode == MAXABS ? Reductions::Combination::maximum : Reductions::Combination::sum;
  }

  double compute_one(int which, int only_atom) override {
    const double found = results_->on_this_rank(which);
    index = -1;
    if (only_atom >= 0 || combination() == Reductions::Combination::sum) return found;
    if (mode == MAXABS) return std::max(found, 0.0);
    double extreme = mode == MAXX ? -far : mode == MINABS && idregion != nullptr ? 0 : far;
    if (replace == nullptr || replace[which] < 0) combine(extreme, found, 0);
    return extreme;
  }

  bigint count(int /*which*/) override { return static_cast<bigint>(results_->count()); }

  Reductions::Term term_;
  const Reductions::Results* results_ = nullptr;
};

/// Moves compute reduce or reduce/region to the device, if that has all its inputs.
template <typename CpuStyle>
class ReduceOnDevice : public GlobalOnDevice<CpuStyle> {
 public:
  ReduceOnDevice(LAMMPS* lmp, int count, char** words)
      : GlobalOnDevice<CpuStyle>(lmp, count, words),
        combiner_(lmp, count, words),
        inputs_(expand_atom_inputs(lmp, {words + (this->idregion != nullptr ? 5 : 4), words + count}, this->nvalues)) {}

  bool can_run_on_device() const override {
    if (this->input_mode != CpuStyle::PERATOM) return false;
    LAMMPS_NS::Region* within = given_region();
    return within != nullptr ? region_unsupported_reason(*within).empty() : this->idregion == nullptr;
  }

  DataMask data_mask(const DataMaskSurvey& survey) const override {
    const LAMMPS_NS::Region* within = given_region();
    return GlobalOnDevice<CpuStyle>::data_mask(survey) | (within != nullptr ? survey.of_region(*within) : DataMask{});
  }

  Finish record(Sampler& sampler) override {
    System& system = sampler.system();
    auto& reductions =
        sampler.own<Reductions>(this, system.program(), system.atoms(), sampler.log(), combiner_.settings());
    std::vector<Value> inputs;
    inputs.reserve(inputs_.size());
    for (const std::string& word : inputs_) inputs.push_back(sampler.of(word));
    LAMMPS_NS::Region* within = given_region();
    if (within != nullptr) sampler.place(*within);
    const Reductions::Results results = reductions.record(inputs, [within](Task& task) {
      if (within == nullptr) return;
      add_region_test(task, *within);
      ops::select_inside(task);
    });
    return [this, results] { combiner_.finish(results, *this); };
  }

 private:
  std::vector<std::string> atom_inputs() const override { return inputs_; }
  bool needs_doubles() const override { return this->replace != nullptr; }

  LAMMPS_NS::Region* given_region() const {
    return this->idregion != nullptr ? this->domain->get_region_by_id(this->idregion) : nullptr;
  }

  RankCombiner combiner_;
  std::vector<std::string> inputs_;
};

}  // namespace

void add_reductions(LAMMPS* lmp) {
  add_compute<ReduceOnDevice<LAMMPS_NS::ComputeReduce>>(lmp, "reduce", Reach::owned_atoms);
  add_compute<ReduceOnDevice<LAMMPS_NS::ComputeReduceRegion>>(lmp, "reduce/region", Reach::owned_atoms);
}

}  // namespace mdaccel::lammps
