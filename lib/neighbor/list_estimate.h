// The length of neighbor lists, from the mean density alone.
#pragma once

#include <vector>

#include "lib/domain/domain.h"

namespace mdaccel {

/// Atoms that list each other.
struct Population {
  double atoms;
  double cutoff;
};

/// How many neighbors the atom with most has, if each population is spread evenly over this rank's part of the box.
/// Pairs from different populations do not count, since those may keep apart. So it errs on the low side.
double estimate_longest_list(const std::vector<Population>& populations, const Domain& domain);

}  // namespace mdaccel
