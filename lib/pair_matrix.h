#pragma once

#include <utility>
#include <vector>

#include "lib/error.h"
#include "lib/pair_potential.h"

namespace mdaccel {

/// A potential given by one set of coefficients, with a member `cutoff`, for each ordered pair of types.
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

}  // namespace mdaccel
