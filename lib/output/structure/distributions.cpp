#include "lib/output/structure/distributions.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <utility>

#include "lib/core/error.h"

namespace mdaccel {
namespace {

bool spans_type(TypeSpan span, int type) { return type >= span.first && type <= span.last; }

// A histogram draws its own limits, so the walk must not round any neighbor away.
Neighborhood with_its_edge(Neighborhood neighborhood) {
  neighborhood.reach *= 1 + 1e-6;
  return neighborhood;
}

}  // namespace

NeighborDistribution::NeighborDistribution(System& system, Neighborhood neighborhood, const char* file, int bins,
                                           Ordinate ordinate, double bins_per_unit)
    : system_(system),
      types_(system.atoms().type_count()),
      bins_(bins),
      walk_(system, with_its_edge(std::move(neighborhood)), {file, NeighborWalk::Threads::several}),
      ordinate_(ordinate),
      bins_per_unit_(bins_per_unit) {}

Reading NeighborDistribution::record(SampleLog& log) {
  const std::size_t size = types_ + static_cast<std::size_t>(histograms_) * bins_;
  if (size > static_cast<std::size_t>(std::numeric_limits<int>::max() / 8))
    throw Error("the histograms of a distribution function have more than 2^28 bins in all; use fewer");
  system_.context().device().reserve(counts_, size * sizeof(std::int64_t));
  system_.program().add(std::make_unique<PlainStage>([this, size] {
    const NumberFormat& format = system_.context().format();
    const KernelParams parameters = format.params<NeighborHistograms>([&](auto& p) {
      p.bins_per_unit = bins_per_unit_ * (ordinate_ == Ordinate::length ? format.length_unit : 1);
      p.bins = bins_;
      p.histograms = histograms_;
      p.bins_cosines = ordinate_ == Ordinate::cosine;
    });
    system_.context().device().fill(counts_, 0, size * sizeof(std::int64_t));
    walk_.launch(parameters, {table_, numbers_, counts_, Buffer()});
  }));
  return log.read(counts_, size, SampleLog::Number::int64);
}

double NeighborDistribution::population(const Reading& counts, TypeSpan types) {
  double atoms = 0;
  for (int type = types.first; type <= types.last; ++type) atoms += counts[type];
  return atoms;
}

RadialDistribution::RadialDistribution(System& system, Neighborhood neighborhood, std::vector<TypePair> pairs, int bins,
                                       double bin_width)
    : NeighborDistribution(system, std::move(neighborhood), "kernels/output/structure/distances.cl", bins,
                           Ordinate::length, 1 / bin_width),
      pairs_(std::move(pairs)),
      bin_width_(bin_width),
      histograms_of_pair_(pairs_.size()) {
  std::map<std::vector<std::size_t>, int> histogram_of_set{{{}, -1}};
  std::vector<int> table;
  for (int entry = 0; entry < types_ * types_; ++entry) {
    std::vector<std::size_t> set;
    for (std::size_t pair = 0; pair < pairs_.size(); ++pair) {
      if (spans_type(pairs_[pair][0], entry / types_) && spans_type(pairs_[pair][1], entry % types_))
        set.push_back(pair);
    }
    const auto [found, is_new] = histogram_of_set.try_emplace(set, histograms_);
    table.push_back(found->second);
    if (!is_new) continue;
    for (const std::size_t pair : set) histograms_of_pair_[pair].push_back(histograms_);
    ++histograms_;
  }
  system.context().device().assign(table_, table);
}

RadialDistribution::Population RadialDistribution::population_of(const Reading& counts, int pair) const {
  const auto& [centers, neighbors] = pairs_[pair];
  const TypeSpan both{std::max(centers.first, neighbors.first), std::min(centers.last, neighbors.last)};
  return {population(counts, centers), population(counts, neighbors), population(counts, both)};
}

std::vector<DistributionBin> RadialDistribution::evaluate(const Reading& counts, int pair, Population population,
                                                          double volume) const {
  const bool is_flat = system_.packed().domain().dimensions == 2;
  const auto ball = [&](int bin) {
    const double r = bin * bin_width_;
    return is_flat ? M_PI * r * r : 4 * M_PI / 3 * r * r * r;
  };
  const double all_pairs = population.centers * population.neighbors - population.both;
  std::vector<DistributionBin> result(bins_);
  double so_far = 0;
  for (int bin = 0; bin < bins_ && all_pairs != 0; ++bin) {
    double in_shell = 0;
    for (const int histogram : histograms_of_pair_[pair]) in_shell += count_in(counts, histogram, bin);
    so_far += in_shell;
    result[bin] = {in_shell / (all_pairs * (ball(bin + 1) - ball(bin)) / volume), so_far / population.centers};
  }
  return result;
}

AngularDistribution::AngularDistribution(System& system, Neighborhood neighborhood, std::vector<Triple> triples,
                                         int bins, Ordinate ordinate)
    : NeighborDistribution(system, std::move(neighborhood), "kernels/output/structure/angles.cl", bins, ordinate,
                           bins / (ordinate == Ordinate::cosine ? 2 : M_PI)),
      triples_(std::move(triples)) {
  const NumberFormat& format = system.context().format();
  histograms_ = static_cast<int>(triples_.size());
  std::vector<std::uint32_t> roles(3 * static_cast<std::size_t>(types_));
  std::vector<double> radii;
  for (std::size_t k = 0; k < triples_.size(); ++k) {
    const auto& [center, legs] = triples_[k];
    const std::array<TypeSpan, 3> spans{center, legs[0].types, legs[1].types};
    for (int entry = 0; entry < 3 * types_; ++entry)
      roles[entry] |= spans_type(spans[entry % 3], entry / 3) ? 1U << k : 0;
    for (const Leg& leg : legs)
      radii.insert(radii.end(), {format.squared(leg.inner_radius), format.squared(leg.outer_radius)});
  }
  system.context().device().assign(table_, roles);
  system.context().device().assign(numbers_, format.accums(radii));
}

std::vector<DistributionBin> AngularDistribution::evaluate(const Reading& counts, int triple, double bin_width) const {
  const double centers = population(counts, triples_[triple].center);
  double angles = 0;
  for (int bin = 0; bin < bins_; ++bin) angles += count_in(counts, triple, bin);
  std::vector<DistributionBin> result(bins_);
  double so_far = 0;
  for (int bin = 0; bin < bins_ && angles > 0; ++bin) {
    so_far += count_in(counts, triple, bin);
    result[bin] = {count_in(counts, triple, bin) / (angles * bin_width), so_far / centers};
  }
  return result;
}

}  // namespace mdaccel
