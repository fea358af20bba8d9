// Implements the public API's Lennard-Jones potential, which is that of lj_cut.cl.
#include "potentials/pair/lj/lj_cut.h"

namespace mdaccel {

// NOLINTNEXTLINE(performance-unnecessary-value-param): the public signature
Potential lennard_jones(std::vector<LennardJonesPair> pairs) {
  std::vector<LjCutPair> matrix(pairs.size());
  std::transform(pairs.begin(), pairs.end(), matrix.begin(),
                 [](const LennardJonesPair& pair) { return LjCutPair{pair}; });
  return pair_potential(std::move(matrix));
}

}  // namespace mdaccel
