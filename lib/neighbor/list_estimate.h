// The length of neighbor lists, from the mean density alone.
#pragma once

#include <vector>

#include "lib/domain/domain.h"

namespace mdaccel {

/// Describes a set of atoms that list each other within `cutoff`, which is in the host's length units.
struct Population {
  double atoms;
  double cutoff;
};

/// Estimates how many neighbors the atom with most has, if each population is spread evenly over this rank's subdomain.
/// Pairs from different populations do not count, since those may keep apart, so it errs on the low side.
///
///   neighbors = 4/3 pi cutoff^3 atoms / volume
double estimate_longest_list(const std::vector<Population>& populations, const Domain& domain);

}  // namespace mdaccel
