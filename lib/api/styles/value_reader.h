#pragma once

#include <cmath>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "lib/core/error.h"
#include "mdaccel/pair_styles.h"

namespace mdaccel {

/// Hands a style its parameters by name, and finds those that are missing or that the style does not know.
class ValueReader {
 public:
  /// `owner` starts each message, as in "bond type 2 (harmonic)".
  ValueReader(std::string owner, NamedValues values) : owner_(std::move(owner)), values_(std::move(values)) {
    for (const auto& [name, value] : values_) require(std::isfinite(value), name + " is not a number");
  }

  void require(bool condition, const std::string& complaint) const {
    if (!condition) throw Error(owner_ + ": " + complaint);
  }

  std::optional<double> find(const std::string& name) {
    known_.insert(name);
    const auto found = values_.find(name);
    return found != values_.end() ? std::optional(found->second) : std::nullopt;
  }

  double operator()(const std::string& name) {
    const std::optional<double> value = find(name);
    if (!value) {
      std::string given;
      for (const auto& entry : values_) given += (given.empty() ? "" : ", ") + entry.first;
      require(false, "the parameter " + name + " is missing" + (given.empty() ? "" : " beside " + given));
    }
    return value.value_or(0);
  }

  double positive(const std::string& name) {
    const double value = (*this)(name);
    require(value > 0, name + " must be positive");
    return value;
  }

  int whole(const std::string& name, int least, int most) {
    const double value = (*this)(name);
    require(value == std::floor(value) && value >= least && value <= most,
            name + " must be a whole number from " + std::to_string(least) + " to " + std::to_string(most));
    return static_cast<int>(value);
  }

  /// Throws if there is a parameter that nobody has asked for.
  void finish() const {
    std::string known;
    for (const std::string& name : known_) known += (known.empty() ? "" : ", ") + name;
    for (const auto& entry : values_)
      require(known_.count(entry.first) != 0, "unknown parameter " + entry.first + "; the style takes " + known);
  }

 private:
  std::string owner_;
  NamedValues values_;
  std::set<std::string> known_;
};

/// Returns the entry of a table by name, or throws an error that lists the names. `kind` is as in "bond style".
template <typename Table>
const typename Table::mapped_type& entry_named(const Table& table, const std::string& name, const std::string& kind) {
  if (const auto found = table.find(name); found != table.end()) return found->second;
  std::string names;
  for (const auto& entry : table) names += (names.empty() ? "" : ", ") + entry.first;
  throw Error("unknown " + kind + " '" + name + "'; use one of " + names);
}

}  // namespace mdaccel
