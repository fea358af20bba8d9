#pragma once

#include "compute_adf.h"
#include "lammps/core/computes/structure/structure_compute.h"
#include "lammps/core/private_members.h"

namespace mdaccel::lammps {

MDACCEL_OPEN_MEMBER(ComputeADF, deltax, double);
MDACCEL_OPEN_MEMBER(ComputeADF, ilo, int*);
MDACCEL_OPEN_MEMBER(ComputeADF, ihi, int*);
MDACCEL_OPEN_MEMBER(ComputeADF, jlo, int*);
MDACCEL_OPEN_MEMBER(ComputeADF, jhi, int*);
MDACCEL_OPEN_MEMBER(ComputeADF, klo, int*);
MDACCEL_OPEN_MEMBER(ComputeADF, khi, int*);
MDACCEL_OPEN_MEMBER(ComputeADF, rcutinnerj, double*);
MDACCEL_OPEN_MEMBER(ComputeADF, rcutouterj, double*);
MDACCEL_OPEN_MEMBER(ComputeADF, rcutinnerk, double*);
MDACCEL_OPEN_MEMBER(ComputeADF, rcutouterk, double*);

/// This is compute adf.
class Adf : public DistributionCompute<LAMMPS_NS::ComputeADF> {
 public:
  using DistributionCompute::DistributionCompute;

  void init() override {
    DistributionCompute::init();
    triples_.resize(distribution_count());
    for (std::size_t k = 0; k < triples_.size(); ++k) {
      triples_[k].center = type_span(ilo_of(*this)[k], ihi_of(*this)[k]);
      triples_[k].legs[0] = {type_span(jlo_of(*this)[k], jhi_of(*this)[k]), rcutinnerj_of(*this)[k],
                             rcutouterj_of(*this)[k]};
      triples_[k].legs[1] = {type_span(klo_of(*this)[k], khi_of(*this)[k]), rcutinnerk_of(*this)[k],
                             rcutouterk_of(*this)[k]};
    }
  }

  Finish record(Sampler& sampler) override {
    using Ordinate = AngularDistribution::Ordinate;
    auto& distribution = sampler.own<std::optional<AngularDistribution>>(this);
    if (!distribution) {
      distribution.emplace(sampler.system(), neighborhood(sampler), triples_, size_array_rows,
                           value_of("ordinate") == "cosine" ? Ordinate::cosine : Ordinate::angle);
    }
    return [this, &found = *distribution, counts = distribution->record(sampler.log())] {
      for (int triple = 0; triple < distribution_count(); ++triple)
        store(triple, found.evaluate(counts, triple, deltax_of(*this)));
    };
  }

 private:
  ListUse list_use() const override {
    double reach = 0;
    for (const auto& [center, legs] : triples_) reach = std::max({reach, legs[0].outer_radius, legs[1].outer_radius});
    return use_within_group(reach, ListUse::Kind::full);
  }
  bool has_supported_settings() const override { return distribution_count() <= AngularDistribution::most_triples; }

  std::vector<AngularDistribution::Triple> triples_;
};

}  // namespace mdaccel::lammps
