// The radial and the angular distribution functions.
#pragma once

#include <array>
#include <vector>

#include "lib/output/sample_log.h"
#include "lib/output/structure/neighbor_walk.h"

namespace mdaccel {

/// Holds one bin of a distribution: its density, and the count up to the bin's end for each central atom.
struct DistributionBin {
  double density;
  double cumulative;
};

/// Fills histograms over the atoms' neighbors, and counts the central atoms of each type.
class NeighborDistribution {
 public:
  /// Records the stage that takes one sample, and returns its counts.
  Reading record(SampleLog& log);
  /// Returns the number of central atoms of some types in a sample, over all ranks.
  static double population(const Reading& counts, TypeSpan types);

 protected:
  /// Says what the bins divide.
  enum class Ordinate { length, angle, cosine };

  /// `bins_per_unit` is in the host's length units, in radians, or per unit of the cosine.
  NeighborDistribution(System& system, Neighborhood neighborhood, const char* file, int bins, Ordinate ordinate,
                       double bins_per_unit);

  double count_in(const Reading& counts, int histogram, int bin) const {
    return counts[types_ + static_cast<std::size_t>(histogram) * bins_ + bin];
  }

  System& system_;
  int types_;
  int bins_;
  int histograms_ = 0;
  Buffer table_;
  Buffer numbers_;

 private:
  NeighborWalk walk_;
  Ordinate ordinate_;
  double bins_per_unit_;
  Buffer counts_;
};

/// Samples the radial distribution function of some pairs of types:
///
///   g(r) = pairs in the shell / (N_pairs V_shell / V)      N_pairs = N_centers N_neighbors - N_both
class RadialDistribution : public NeighborDistribution {
 public:
  /// Holds the types of the central atoms and of their neighbors.
  using TypePair = std::array<TypeSpan, 2>;
  /// Holds the numbers of atoms that can be the center, the neighbor, and both.
  struct Population {
    double centers;
    double neighbors;
    double both;
  };

  /// Makes so many bins, each `bin_width` wide in the host's length units.
  RadialDistribution(System& system, Neighborhood neighborhood, std::vector<TypePair> pairs, int bins,
                     double bin_width);

  /// Returns the population of a pair as a sample has counted it.
  Population population_of(const Reading& counts, int pair) const;
  /// Returns a pair's g(r) and coordination number. In two dimensions, `volume` is an area.
  std::vector<DistributionBin> evaluate(const Reading& counts, int pair, Population population, double volume) const;

 private:
  std::vector<TypePair> pairs_;
  double bin_width_;
  /// Two types count in one histogram, however many pairs they belong to. This lists each pair's histograms.
  std::vector<std::vector<int>> histograms_of_pair_;
};

/// Samples the distribution of the angles between two neighbors of an atom.
class AngularDistribution : public NeighborDistribution {
 public:
  /// A kernel has a bit for each triple.
  static constexpr int most_triples = 32;

  /// Says which neighbors can be one leg of an angle. The radii are in the host's length units, and both count.
  struct Leg {
    TypeSpan types;
    double inner_radius;
    double outer_radius;
  };
  /// Describes the angles of one histogram.
  struct Triple {
    TypeSpan center;
    std::array<Leg, 2> legs;
  };
  using NeighborDistribution::Ordinate;

  /// Makes so many bins over the angle from 0 to pi, or over its cosine from -1 to 1.
  AngularDistribution(System& system, Neighborhood neighborhood, std::vector<Triple> triples, int bins,
                      Ordinate ordinate);

  /// Returns a triple's probability density, for bins that are `bin_width` wide, and its angles for each central atom.
  std::vector<DistributionBin> evaluate(const Reading& counts, int triple, double bin_width) const;

 private:
  std::vector<Triple> triples_;
};

}  // namespace mdaccel
