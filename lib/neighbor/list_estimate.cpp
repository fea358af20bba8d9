#include "lib/neighbor/list_estimate.h"

#include <algorithm>
#include <cmath>

namespace mdaccel {

double estimate_longest_list(const std::vector<Population>& populations, const Domain& domain) {
  const Bounds subdomain = domain.is_split() ? domain.subdomains[domain.rank] : Bounds{{0, 0, 0}, {1, 1, 1}};
  double longest = 0;
  for (const auto& [atoms, cutoff] : populations) {
    if (cutoff <= 0) continue;
    double neighbors = atoms * 4 * M_PI / 3;
    for (int axis = 0; axis < 3; ++axis) {
      const double fraction = subdomain.high[axis] - subdomain.low[axis];
      const bool repeats = domain.box.periodic[axis] && axis < domain.dimensions && fraction == 1;
      // Where no periodic ghosts continue the atoms, they are thought spread over the cutoff's margin as well.
      neighbors *= cutoff / (fraction * domain.length(axis) + (repeats ? 0 : 2 * cutoff));
    }
    longest = std::max(longest, neighbors);
  }
  return longest;
}

}  // namespace mdaccel
