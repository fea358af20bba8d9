#include "lib/api/styles/pair_values.h"

#include <algorithm>
#include <array>
#include <string_view>

namespace mdaccel {
namespace {

double mixed_distance(Mix rule, double a, double b) {
  if (rule == Mix::geometric) return std::sqrt(a * b);
  return rule == Mix::arithmetic ? (a + b) / 2 : std::pow((std::pow(a, 6) + std::pow(b, 6)) / 2, 1.0 / 6);
}

// The sixth-power rule is that of Waldman and Hagler, J Comput Chem, 14, 1077 (1993).
double mixed_depth(Mix rule, double a, double b, double sigma_a, double sigma_b) {
  if (rule != Mix::sixthpower || sigma_a == sigma_b) return std::sqrt(a * b);
  return 2 * std::sqrt(a * b) * std::pow(sigma_a * sigma_b, 3) / (std::pow(sigma_a, 6) + std::pow(sigma_b, 6));
}

bool mixes_as_distance(std::string_view name) {
  constexpr std::array<std::string_view, 5> names{"cutoff", "inner", "coul_cutoff", "gammaR", "gammaA"};
  return std::find(names.begin(), names.end(), name) != names.end();
}

}  // namespace

PairValues::PairValues(std::string owner, const NamedValues& settings, const std::vector<PairCoeff>& coefficients,
                       std::optional<Mix> energy_mix, std::optional<Mix> mix)
    : owner_(std::move(owner)), types_(count_types(owner_, coefficients)), pairs_(types_ * types_) {
  std::vector<bool> is_given(pairs_.size());
  for (const auto& [i, j, values] : coefficients) {
    if (is_given[i * types_ + j]) throw Error(name_of_pair(i * types_ + j) + ": the parameters are given twice");
    for (const int pair : {i * types_ + j, j * types_ + i}) {
      is_given[pair] = true;
      pairs_[pair] = values;
      pairs_[pair].insert(settings.begin(), settings.end());
    }
  }
  for (const bool on_diagonal : {true, false}) {
    for (std::size_t pair = 0; pair < pairs_.size(); ++pair) {
      if (is_given[pair] || on_diagonal != (pair / types_ == pair % types_)) continue;
      if (on_diagonal || !energy_mix || !mix) throw Error(name_of_pair(pair) + ": the parameters are not set");
      pairs_[pair] = mixed(pair, *energy_mix, *mix);
    }
  }
}

bool PairValues::interacts(std::size_t pair) const {
  const auto cutoff = pairs_[pair].find("cutoff");
  return cutoff == pairs_[pair].end() || cutoff->second != 0;
}

std::string PairValues::name_of_pair(std::size_t pair) const {
  return owner_ + ", types " + std::to_string(pair / types_) + " " + std::to_string(pair % types_);
}

NamedValues PairValues::mixed(std::size_t pair, Mix energy_mix, Mix mix) const {
  const std::size_t lower = std::min(pair / types_, pair % types_) * (types_ + 1);
  const std::size_t higher = std::max(pair / types_, pair % types_) * (types_ + 1);
  if (!interacts(lower) || !interacts(higher)) return {{"cutoff", 0}};
  NamedValues own = pairs_[lower];
  NamedValues other = pairs_[higher];
  // CHARMM's 1-4 parameters default to the others.
  for (const std::string name : {"epsilon", "sigma"}) {
    if (own.count(name + "14") + other.count(name + "14") != 1) continue;
    own.emplace(name + "14", reader(lower)(name));
    other.emplace(name + "14", reader(higher)(name));
  }
  ValueReader first(name_of_pair(lower), own);
  ValueReader second(name_of_pair(higher), other);
  for (const auto& entry : other) first(entry.first);
  for (auto& [name, value] : own) {
    const double a = value;
    const double b = second(name);
    if (name == "epsilon" || name == "epsilon14") {
      const std::string sigma = name == "epsilon14" && own.count("sigma14") != 0 ? "sigma14" : "sigma";
      value = mixed_depth(energy_mix, a, b, first.find(sigma).value_or(1), second.find(sigma).value_or(1));
    } else if (a == b || name == "Z1") {
      continue;
    } else if (name == "Z2") {
      value = b;
    } else if (name == "A") {
      value = std::sqrt(a * b);
    } else if (name == "delta") {
      value = (a + b) / 2;
    } else if (name == "sigma" || name == "sigma14") {
      value = mixed_distance(energy_mix, a, b);
    } else if (mixes_as_distance(name)) {
      value = mixed_distance(mix, a, b);
    } else {
      throw Error(name_of_pair(pair) + ": the parameters are not set, and " + name + " cannot be mixed");
    }
  }
  return own;
}

}  // namespace mdaccel
