// From the caller's parameters for some pairs of types to those of all.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lib/api/styles/value_reader.h"

namespace mdaccel {

/// Holds the parameters of each ordered pair of types, row by row.
class PairValues {
 public:
  /// Completes each pair's parameters from `settings`, and mixes those of pairs that have no entry if there is a rule.
  /// `energy_mix` is the rule for epsilon and sigma, and `mix` that for other distances. `owner` names the potential.
  PairValues(std::string owner, const NamedValues& settings, const std::vector<PairCoeff>& coefficients,
             std::optional<Mix> energy_mix, std::optional<Mix> mix);

  int type_count() const { return types_; }
  std::size_t size() const { return pairs_.size(); }
  bool interacts(std::size_t pair) const;
  ValueReader reader(std::size_t pair) const { return {name_of_pair(pair), pairs_[pair]}; }

 private:
  std::string name_of_pair(std::size_t pair) const;
  NamedValues mixed(std::size_t pair, Mix energy_mix, Mix mix) const;

  std::string owner_;
  int types_ = 0;
  std::vector<NamedValues> pairs_;
};

/// Returns the number of types that some entries with a `first_type` and a `second_type` imply, or throws.
template <typename Entry>
int count_types(const std::string& owner, const std::vector<Entry>& entries) {
  // This is the limit of the pair loop.
  constexpr int most_types = 4096;
  if (entries.empty()) throw Error(owner + " needs an entry for each type with itself, such as 0 0");
  int count = 0;
  for (const Entry& entry : entries) {
    for (const int type : {entry.first_type, entry.second_type}) {
      if (type < 0 || type >= most_types)
        throw Error(owner + ": type " + std::to_string(type) + " is not from 0 to 4095");
      count = std::max(count, type + 1);
    }
  }
  return count;
}

}  // namespace mdaccel
