#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "lib/core/error.h"
#include "lib/forces/pair/pair_potential.h"

namespace mdaccel {

/// Gives the coefficients' member `traits`, or the default if they have none.
template <typename Coefficients, typename = void>
inline constexpr PairTraits traits_of{};
template <typename Coefficients>
inline constexpr PairTraits traits_of<Coefficients, std::void_t<decltype(Coefficients::traits)>> = Coefficients::traits;

/// Holds a potential as one set of coefficients, with a member `cutoff`, for each ordered pair of types. The neighbor's
/// type runs fastest.
template <typename Coefficients>
class PairMatrix : public PairPotential {
 public:
  explicit PairMatrix(std::vector<Coefficients> pairs)
      : pairs_(std::move(pairs)), types_(static_cast<int>(std::lround(std::sqrt(pairs_.size())))) {
    if (pairs_.empty() || static_cast<std::size_t>(types_) * types_ != pairs_.size()) {
      throw Error("a pair potential needs a square matrix of coefficients, one for each ordered pair of types");
    }
    for (const Coefficients& pair : pairs_) {
      if (!(pair.cutoff >= 0)) throw Error("a pair potential's cutoffs must not be negative");
    }
  }

  int type_count() const override { return types_; }
  double cutoff(int center, int neighbor) const override { return at(center, neighbor).cutoff; }

 protected:
  const Coefficients& at(int center, int neighbor) const { return pairs_[center * types_ + neighbor]; }

 private:
  std::vector<Coefficients> pairs_;
  int types_;
};

/// Makes a potential from a square matrix of coefficients that name their `formula` and make their own
/// `params(format)`.
template <typename Coefficients>
Potential pair_potential(std::vector<Coefficients> pairs, std::optional<ManyBodyPotential> three_body = std::nullopt) {
  class Formula : public PairMatrix<Coefficients> {
   public:
    Formula(std::vector<Coefficients> matrix, std::optional<ManyBodyPotential> rest)
        : PairMatrix<Coefficients>(std::move(matrix)), three_body_(std::move(rest)) {
      if (three_body_) three_body_->take_in_pairs([this](int i, int j) { return this->at(i, j).cutoff; });
    }

    const char* formula() const override { return Coefficients::formula; }
    PairTraits traits() const override { return traits_of<Coefficients>; }
    const ManyBodyPotential* three_body() const override { return three_body_ ? &*three_body_ : nullptr; }
    KernelParams pair_parameters(int center, int neighbor, const NumberFormat& format) const override {
      return this->at(center, neighbor).params(format);
    }

   private:
    std::optional<ManyBodyPotential> three_body_;
  };
  return std::make_shared<Formula>(std::move(pairs), std::move(three_body));
}

}  // namespace mdaccel
