// Turns the entries of a three-body potential's file into the coefficients under potentials/manybody/.
#include <algorithm>
#include <iterator>
#include <sstream>

#include "lib/api/styles/potential_recipe.h"
#include "lib/api/styles/value_reader.h"
#include "potentials/manybody/bond_angle.h"
#include "potentials/manybody/stillinger_weber.h"
#include "potentials/manybody/tersoff.h"
#include "potentials/manybody/vashishta.h"

namespace mdaccel {
namespace {

std::vector<std::string> words_of(const std::string& text) {
  std::istringstream words(text);
  return {std::istream_iterator<std::string>(words), {}};
}

// Holds the entry of each triplet of the elements in use, by the names of the columns.
class Triplets {
 public:
  Triplets(const std::string& style, const std::string& columns, const std::vector<std::string>& of_types,
           const std::vector<ThreeBodyEntry>& entries)
      : owner_("three-body style " + style) {
    for (const std::string& name : of_types) {
      if (name != "NULL" && index_of(name) < 0) elements_.push_back(name);
      element_of_type_.push_back(index_of(name));
    }
    if (elements_.empty()) throw Error(owner_ + " needs the element of each type");
    const std::vector<std::string> names = words_of(columns);
    entries_.resize(count() * count() * count());
    for (const auto& [elements, values] : entries) {
      const std::array<int, 3> e{index_of(elements[0]), index_of(elements[1]), index_of(elements[2])};
      if (*std::min_element(e.begin(), e.end()) < 0) continue;
      const int index = (e[0] * count() + e[1]) * count() + e[2];
      require(entries_[index].empty(), index, "it is given twice");
      require(values.size() == names.size(), index,
              "it needs the " + std::to_string(names.size()) + " values " + columns);
      for (std::size_t k = 0; k < names.size(); ++k) {
        require(std::isfinite(values[k]), index, names[k] + " is not a number");
        entries_[index][names[k]] = values[k];
      }
    }
    for (std::size_t index = 0; index < entries_.size(); ++index)
      require(!entries_[index].empty(), index, "it is missing");
  }

  const NamedValues& at(int center, int j, int k) const { return entries_[(center * count() + j) * count() + k]; }

  /// Throws unless `holds(center, j, k)` is true for all triplets.
  template <typename Predicate>
  void require_all(const std::string& complaint, const Predicate& holds) const {
    for (int index = 0; index < static_cast<int>(entries_.size()); ++index)
      require(holds(index / count() / count(), index / count() % count(), index % count()), index, complaint);
  }

  /// Throws if the two entries of a pair, or of an angle, give one of these columns two values.
  void require_symmetry(const std::string& of_pairs, const std::string& of_angles) const {
    const auto agree = [](const NamedValues& a, const NamedValues& b, const std::string& name) {
      return a.count(name) == 0 || std::abs(a.at(name) - b.at(name)) <= 1e-12 * std::abs(a.at(name));
    };
    for (const std::string& name : words_of(of_pairs)) {
      require_all("the entry of the reverse pair has another " + name,
                  [&](int i, int j, int k) { return j != k || agree(at(i, j, j), at(j, i, i), name); });
    }
    for (const std::string& name : words_of(of_angles)) {
      require_all("the entry of the reverse angle has another " + name,
                  [&](int i, int j, int k) { return agree(at(i, j, k), at(i, k, j), name); });
    }
  }

  /// Returns the potential with the pair part `of_pair(entry)` and the three-body part `of_triplet(center, j, k)`.
  template <typename OfPair, typename OfTriplet>
  Potential potential(const OfPair& of_pair, const OfTriplet& of_triplet) const {
    using Pair = decltype(of_pair(entries_[0]));
    std::vector<Pair> pairs;
    for (const int i : element_of_type_) {
      for (const int j : element_of_type_) pairs.push_back(i < 0 || j < 0 ? Pair{} : of_pair(at(i, j, j)));
    }
    std::vector<decltype(of_triplet(0, 0, 0))> all;
    for (int i = 0; i < count(); ++i) {
      for (int jk = 0; jk < count() * count(); ++jk) all.push_back(of_triplet(i, jk / count(), jk % count()));
    }
    return pair_potential(std::move(pairs), many_body_potential(element_of_type_, count(), std::move(all)));
  }

 private:
  int count() const { return static_cast<int>(elements_.size()); }

  int index_of(const std::string& name) const {
    const auto found = std::find(elements_.begin(), elements_.end(), name);
    return found != elements_.end() ? static_cast<int>(found - elements_.begin()) : -1;
  }

  void require(bool condition, std::size_t index, const std::string& complaint) const {
    if (condition) return;
    throw Error(owner_ + ", entry " + elements_[index / count() / count()] + " " +
                elements_[index / count() % count()] + " " + elements_[index % count()] + ": " + complaint);
  }

  std::string owner_;
  std::vector<std::string> elements_;
  std::vector<int> element_of_type_;
  std::vector<NamedValues> entries_;
};

Potential stillinger_weber(const Triplets& entries, const Circumstances& circumstances) {
  // Each term ends where its exponential has faded, and both where the slower one has fallen to the tolerance.
  const auto end_of = [&](const NamedValues& e, double gamma) {
    const double sigma = e.at("sigma");
    const double tolerance = std::min(e.at("tol"), 0.01);
    const double margin = tolerance > 0 ? std::min(e.at("gamma"), 1.0) / std::log(tolerance) : 0;
    const double faded = faded_at(e.at("a") * sigma, gamma * sigma, circumstances.precision);
    return std::max(0.0, std::min(faded, (e.at("a") + margin) * sigma));
  };
  const auto leg = [&](const NamedValues& e) {
    return BondAngle::Leg{end_of(e, e.at("gamma")), e.at("a") * e.at("sigma"), e.at("gamma") * e.at("sigma")};
  };
  const auto strength = [&](int i, int j, int k) {
    return entries.at(i, j, k).at("lambda") * entries.at(i, j, k).at("epsilon");
  };
  entries.require_symmetry("epsilon sigma a A B p q tol", "costheta0");
  entries.require_all("the entry of the reverse angle has another lambda times epsilon", [&](int i, int j, int k) {
    return std::abs(strength(i, j, k) - strength(i, k, j)) <= 1e-12 * std::abs(strength(i, j, k));
  });
  return entries.potential(
      [&](const NamedValues& e) {
        const double depth = e.at("A") * e.at("epsilon");
        return StillingerWeberPair{end_of(e, 1), e.at("sigma"), e.at("a") * e.at("sigma"), depth * e.at("B"), depth,
                                   e.at("p"),    e.at("q")};
      },
      [&](int i, int j, int k) {
        return BondAngle{strength(i, j, k), entries.at(i, j, k).at("costheta0"), 0, leg(entries.at(i, j, j)),
                         leg(entries.at(i, k, k))};
      });
}

VashishtaPair vashishta_pair(const NamedValues& e, const Units& constants) {
  const auto inverse = [](double length) { return length == 0 ? 0 : 1 / length; };
  const double r = e.at("rc");
  const double charges = e.at("Zi") * e.at("Zj") * constants.qqr2e;
  VashishtaPair p{
      r, e.at("H"), e.at("eta"), charges, inverse(e.at("lambda1")), e.at("D"), inverse(e.at("lambda4")), e.at("W"),
      0, 0};
  if (r == 0) return p;
  // Each term is c exp(-rate r) / r^n.
  for (const auto& [c, rate, n] : {std::array{p.H, 0.0, p.eta}, std::array{p.ZiZj, p.inverse_lambda1, 1.0},
                                   std::array{-p.D, p.inverse_lambda4, 4.0}, std::array{-p.W, 0.0, 6.0}}) {
    const double term = c * std::exp(-rate * r) / std::pow(r, n);
    p.end_slope -= (rate + n / r) * term;
    p.offset -= term;
  }
  p.offset += r * p.end_slope;
  return p;
}

Potential vashishta(const Triplets& entries, const Circumstances& circumstances) {
  const auto leg = [&](int i, int j) {
    const NamedValues& e = entries.at(i, j, j);
    return BondAngle::Leg{e.at("r0"), e.at("r0"), e.at("gamma")};
  };
  const auto charges = [&](int i, int j) { return entries.at(i, j, j).at("Zi") * entries.at(i, j, j).at("Zj"); };
  entries.require_symmetry("H eta lambda1 D lambda4 W rc", "B C costheta0");
  entries.require_all("the entry of the reverse pair has other charges",
                      [&](int i, int j, int k) { return j != k || charges(i, j) == charges(j, i); });
  return entries.potential([&](const NamedValues& e) { return vashishta_pair(e, circumstances.units); },
                           [&](int i, int j, int k) {
                             const NamedValues& e = entries.at(i, j, k);
                             return BondAngle{e.at("B"), e.at("costheta0"), e.at("C"), leg(i, j), leg(i, k)};
                           });
}

double value_or_zero(const NamedValues& e, const char* name) { return e.count(name) != 0 ? e.at(name) : 0; }

TersoffRange tersoff_range(const NamedValues& e) {
  return {0,
          e.at("R"),
          e.at("D"),
          e.count("c1") != 0 ? 0.125 : 0,
          e.count("ZBLcut") != 0,
          value_or_zero(e, "ZBLcut"),
          value_or_zero(e, "ZBLexpscale")};
}

TersoffRepulsion tersoff_repulsion(const NamedValues& e, const Units& constants) {
  TersoffRepulsion pair{tersoff_range(e).cutoff(), e.at("A"),        e.at("lambda1"),
                        value_or_zero(e, "c0"),    tersoff_range(e), {}};
  if (!pair.range.has_core) return pair;
  // The files are fitted with the permittivity 0.00552635 e^2 / (eV angstrom), which is a hair off that of metal units.
  const double coulomb_constant =
      constants.qqr2e * constants.qelectron * constants.qelectron / (4 * M_PI * 0.00552635 * units("metal").qqr2e);
  pair.nuclei = tersoff_core(e.at("Z_i"), e.at("Z_j"), coulomb_constant, 0.529 * constants.angstrom);
  return pair;
}

// Kumagai's columns have other names for the same things, and an exponent n of their own.
TersoffBond tersoff_bond(const NamedValues& e, bool is_of_pair) {
  const bool is_modified = e.count("c1") != 0;
  const auto either = [&](const char* original, const char* modified) {
    return e.at(is_modified ? modified : original);
  };
  const TersoffAngle angle = is_modified
                                 ? TersoffAngle{e.at("h"), e.at("c1"), e.at("c2"), e.at("c3"), e.at("c4"), e.at("c5")}
                                 : TersoffAngle::original(e.at("gamma"), e.at("c"), e.at("d"), e.at("costheta0"));
  return {e.at("B"),
          e.at("lambda2"),
          either("beta", "beta_ters"),
          either("n", "eta"),
          is_of_pair ? 1 / (2 * e.at("n")) : 0,
          either("lambda3", "alpha"),
          static_cast<int>(either("m", "beta")),
          angle,
          tersoff_range(e)};
}

Potential tersoff(const Triplets& entries, const Circumstances& circumstances) {
  const auto bond = [&](int i, int j, int k) { return tersoff_bond(entries.at(i, j, k), j == k); };
  const auto nuclei = [&](int i, int j) {
    return value_or_zero(entries.at(i, j, j), "Z_i") * value_or_zero(entries.at(i, j, j), "Z_j");
  };
  entries.require_symmetry("A lambda1 R D c0 ZBLcut ZBLexpscale", "");
  entries.require_all("the entry of the reverse pair has other nuclei",
                      [&](int i, int j, int k) { return j != k || nuclei(i, j) == nuclei(j, i); });
  entries.require_all("the first value must be 1 or 3", [&](int i, int j, int k) {
    const NamedValues& e = entries.at(i, j, k);
    const double power = e.at(e.count("m") != 0 ? "m" : "beta");
    return power == 1 || power == 3;
  });
  entries.require_all("the exponents of a pair's bond order must be positive", [&](int i, int j, int k) {
    return j != k || (entries.at(i, j, j).at("n") > 0 && bond(i, j, j).n > 0);
  });
  entries.require_all("D must lie between 0 and R", [&](int i, int j, int k) {
    const TersoffRange range = tersoff_range(entries.at(i, j, k));
    return range.D >= 0 && range.D <= range.R;
  });
  return entries.potential([&](const NamedValues& e) { return tersoff_repulsion(e, circumstances.units); }, bond);
}

struct ThreeBodyStyle {
  std::string columns;
  Potential (*make)(const Triplets&, const Circumstances&);
};

}  // namespace

Potential three_body_style(const std::string& style, const std::vector<std::string>& elements,
                           const std::vector<ThreeBodyEntry>& entries) {
  const std::string original = "m gamma lambda3 c d costheta0 n beta lambda2 B R D lambda1 A";
  const std::string modified = "beta alpha h eta beta_ters lambda2 B R D lambda1 A n c1 c2 c3 c4 c5";
  const std::map<std::string, ThreeBodyStyle> styles{
      {"sw", {"epsilon sigma a lambda gamma costheta0 A B p q tol", stillinger_weber}},
      {"tersoff", {original, tersoff}},
      {"tersoff/mod", {modified, tersoff}},
      {"tersoff/mod/c", {modified + " c0", tersoff}},
      {"tersoff/zbl", {original + " Z_i Z_j ZBLcut ZBLexpscale", tersoff}},
      {"vashishta", {"H eta Zi Zj lambda1 D lambda4 W rc B gamma r0 C costheta0", vashishta}},
  };
  const ThreeBodyStyle& chosen = entry_named(styles, style, "three-body style");
  return std::make_shared<PotentialRecipe>(
      [make = chosen.make, triplets = Triplets(style, chosen.columns, elements, entries)](const Circumstances& given) {
        return PotentialRecipe::Parts{{make(triplets, given), /*weighs_special_bonds=*/false}};
      });
}

}  // namespace mdaccel
