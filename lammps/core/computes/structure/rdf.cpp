#include "compute_rdf.h"
#include "lammps/core/computes/structure/structure_compute.h"
#include "lammps/core/host/host_differences.h"
#include "lammps/core/private_members.h"
#include "lammps/core/styles.h"

namespace mdaccel::lammps {

MDACCEL_OPEN_MEMBER(ComputeRDF, delr, double);
MDACCEL_OPEN_MEMBER(ComputeRDF, cutflag, int);
MDACCEL_OPEN_MEMBER(ComputeRDF, mycutneigh, double);
MDACCEL_OPEN_MEMBER(ComputeRDF, ilo, int*);
MDACCEL_OPEN_MEMBER(ComputeRDF, ihi, int*);
MDACCEL_OPEN_MEMBER(ComputeRDF, jlo, int*);
MDACCEL_OPEN_MEMBER(ComputeRDF, jhi, int*);
MDACCEL_OPEN_MEMBER(ComputeRDF, icount, int*);
MDACCEL_OPEN_MEMBER(ComputeRDF, jcount, int*);
MDACCEL_OPEN_MEMBER(ComputeRDF, duplicates, int*);
MDACCEL_OPEN_MEMBER(ComputeRDF, natoms_old, bigint);

namespace {

/// This is compute rdf.
class Rdf : public DistributionCompute<LAMMPS_NS::ComputeRDF> {
 public:
  using DistributionCompute::DistributionCompute;

  // In earlier releases the bins span the pair style's cutoff, whatever the keyword says.
  void init() override {
    DistributionCompute::init();
    use_ = use_within_group(size_array_rows * delr_of(*this), ListUse::Kind::half);
    use_.requested_cutoff = cutflag_of(*this) != 0 ? mycutneigh_of(*this) : 0;
  }

  Finish record(Sampler& sampler) override {
    auto& distribution = sampler.own<std::optional<RadialDistribution>>(this);
    if (!distribution)
      distribution.emplace(sampler.system(), neighborhood(sampler), type_pairs(), size_array_rows, delr_of(*this));
    if (natoms_old_of(*this) != atom->natoms) dynamic = 1;
    return [this, &found = *distribution, counts = distribution->record(sampler.log()), fixed = fixed_populations()] {
      const double volume = domain->xprd * domain->yprd * (domain->dimension == 3 ? domain->zprd : 1);
      for (int pair = 0; pair < distribution_count(); ++pair) {
        RadialDistribution::Population population = fixed.empty() ? found.population_of(counts, pair) : fixed[pair];
        if (differences::RdfProbe<ComputeRDF>::centers_on_second_type(*this, pair))
          std::swap(population.centers, population.neighbors);
        store(pair, found.evaluate(counts, pair, population, volume));
      }
    };
  }

 private:
  ListUse list_use() const override { return use_; }

  std::vector<RadialDistribution::TypePair> type_pairs() {
    std::vector<RadialDistribution::TypePair> pairs(distribution_count());
    for (std::size_t k = 0; k < pairs.size(); ++k)
      pairs[k] = {type_span(ilo_of(*this)[k], ihi_of(*this)[k]), type_span(jlo_of(*this)[k], jhi_of(*this)[k])};
    return pairs;
  }

  // The CPU style keeps the numbers of atoms that it has found at set-up, unless it knows that they change.
  std::vector<RadialDistribution::Population> fixed_populations() {
    std::vector<RadialDistribution::Population> populations(dynamic != 0 ? 0 : distribution_count());
    for (std::size_t k = 0; k < populations.size(); ++k)
      populations[k] = {1.0 * icount_of(*this)[k], 1.0 * jcount_of(*this)[k], 1.0 * duplicates_of(*this)[k]};
    return populations;
  }

  ListUse use_{};
};

}  // namespace

void add_rdf(LAMMPS* lmp) { add_compute<Rdf>(lmp, "rdf"); }

}  // namespace mdaccel::lammps
