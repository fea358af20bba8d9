#pragma once

#include <algorithm>
#include <type_traits>

#include "lib/forces/pair/pair_matrix.h"

namespace mdaccel {

/// Holds, for one pair of types, the coefficients of a pair formula and of a Coulomb term, each as pair_potential takes
/// them.
template <typename Dispersion, typename Coulomb>
struct ChargedPair {
  ChargedPair() = default;
  ChargedPair(const Dispersion& first, const Coulomb& second)
      : dispersion(first), coulomb(second), cutoff(std::max(first.cutoff, second.cutoff)) {}

  Dispersion dispersion{};
  Coulomb coulomb{};
  double cutoff = 0;
};

template <typename Coulomb, typename = void>
constexpr bool has_self_energy = false;
template <typename Coulomb>
constexpr bool has_self_energy<Coulomb, std::void_t<decltype(&Coulomb::self_energy)>> = true;

/// Makes the sum of a pair formula and a Coulomb term, from a square matrix over the types with the neighbor's fastest.
template <typename Dispersion, typename Coulomb>
Potential charged_potential(std::vector<ChargedPair<Dispersion, Coulomb>> pairs) {
  struct Sum : PairMatrix<ChargedPair<Dispersion, Coulomb>> {
    using PairMatrix<ChargedPair<Dispersion, Coulomb>>::PairMatrix;

    const char* formula() const override { return Dispersion::formula; }
    const char* coulomb_formula() const override { return Coulomb::formula; }
    PairTraits traits() const override {
      return traits_of<Coulomb>.extra != ExtraData::none ? traits_of<Coulomb> : traits_of<Dispersion>;
    }
    KernelParams pair_parameters(int center, int neighbor, const NumberFormat& format) const override {
      KernelParams both = this->at(center, neighbor).dispersion.params(format);
      append(both, this->at(center, neighbor).coulomb.params(format));
      return both;
    }
    double self_energy([[maybe_unused]] int type) const override {
      if constexpr (has_self_energy<Coulomb>) {
        for (int other = 0; other < this->type_count(); ++other) {
          if (this->cutoff(type, other) > 0) return this->at(type, other).coulomb.self_energy();
        }
      }
      return 0;
    }
  };
  return std::make_shared<Sum>(std::move(pairs));
}

}  // namespace mdaccel
