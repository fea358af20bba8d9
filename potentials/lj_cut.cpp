// The Lennard-Jones potential with a plain cutoff.
#include <utility>

#include "lib/pair_matrix.h"

namespace mdaccel {
namespace {

#include "potentials/lj_cut_parameters.h"

class LennardJones : public PairMatrix<LennardJonesPair> {
 public:
  using PairMatrix::PairMatrix;

  const char* formula() const override { return "potentials/lj_cut.cl"; }

  Record pair_parameters(int center, int neighbor, const NumberFormat& format) const override {
    const LennardJonesPair& pair = at(center, neighbor);
    return format.record<LjCutParameters>([&](auto& p) {
      p.cutoff_squared = std::pow(pair.cutoff / format.length_unit, 2);
      p.sigma_squared = std::pow(pair.sigma / format.length_unit, 2);
      p.four_epsilon = 4 * pair.epsilon;
      p.energy_shift = pair.energy_shift;
    });
  }
};

}  // namespace

Potential lennard_jones(std::vector<LennardJonesPair> pairs) {
  return std::make_shared<LennardJones>(std::move(pairs));
}

}  // namespace mdaccel
