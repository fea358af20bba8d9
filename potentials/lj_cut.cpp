// The Lennard-Jones potential with a plain cutoff.
#include "lib/pair_matrix.h"

namespace mdaccel {
namespace {

#include "potentials/lj_cut.cl"

struct LjCutPair : LennardJonesPair {
  static constexpr const char* formula = "potentials/lj_cut.cl";

  Record record(const NumberFormat& format) const {
    return format.record<LjCutParameters>([&](auto& p) {
      p.cutoff_squared = format.squared(cutoff);
      p.sigma_squared = format.squared(sigma);
      p.four_epsilon = 4 * epsilon;
      p.energy_shift = energy_shift;
    });
  }
};

}  // namespace

// NOLINTNEXTLINE(performance-unnecessary-value-param): the public signature
Potential lennard_jones(std::vector<LennardJonesPair> pairs) {
  std::vector<LjCutPair> matrix(pairs.size());
  std::transform(pairs.begin(), pairs.end(), matrix.begin(),
                 [](const LennardJonesPair& pair) { return LjCutPair{pair}; });
  return pair_potential(std::move(matrix));
}

}  // namespace mdaccel
