// Puts a pair style together from its halves, and sums of potentials from their parts.
#include "mdaccel/pair_styles.h"

#include <cstring>

#include "lib/api/styles/pair_halves.h"
#include "lib/api/styles/pair_values.h"

namespace mdaccel {
namespace {

struct BothHalves {
  HalfNumbers of_distance;
  std::optional<HalfNumbers> of_charges;
  double cutoff = std::max(of_distance.cutoff, of_charges ? of_charges->cutoff : 0);

  KernelParams params(const NumberFormat& format) const {
    KernelParams both = of_distance.params(format);
    if (of_charges) append(both, of_charges->params(format));
    return both;
  }
};

struct StyleHalves {
  const HalfStyle* of_distance;
  const HalfStyle* of_charges;
  bool is_coulomb_alone;
};

class JoinedHalves : public PairMatrix<BothHalves> {
 public:
  JoinedHalves(const StyleHalves& style, std::vector<BothHalves> pairs) : PairMatrix(std::move(pairs)), style_(style) {}

  const char* formula() const override { return style_.of_distance->formula; }
  const char* coulomb_formula() const override {
    return style_.of_charges != nullptr ? style_.of_charges->formula : nullptr;
  }
  PairTraits traits() const override { return style_.of_distance->traits; }
  KernelParams pair_parameters(int center, int neighbor, const NumberFormat& format) const override {
    return at(center, neighbor).params(format);
  }
  double self_energy(int type) const override {
    for (int other = 0; other < type_count(); ++other) {
      const std::optional<HalfNumbers>& charges = at(type, other).of_charges;
      if (charges && charges->cutoff > 0) return charges->self_energy;
    }
    return 0;
  }

 private:
  StyleHalves style_;
};

StyleHalves halves_of(const std::string& style) {
  const std::size_t start = style.find("coul/");
  if (start == std::string::npos) return {&entry_named(distance_halves(), style, "pair style"), nullptr, false};
  const HalfStyle& charges = entry_named(coulomb_halves(), style.substr(start), "Coulomb term");
  if (start == 0) return {&distance_halves().at("zero"), &charges, true};
  std::string first = style.substr(0, style[start - 1] == '/' ? start - 1 : start);
  // An ending such as /soft belongs to both halves.
  const std::string with_ending = first + style.substr(style.rfind('/'));
  if (distance_halves().count(with_ending) != 0) first = with_ending;
  return {&entry_named(distance_halves(), first, "pair style"), &charges, false};
}

bool are_numbers(const KernelParams& doubles) {
  std::vector<double> values(doubles.size() / sizeof(double));
  std::memcpy(values.data(), doubles.data(), doubles.size());
  return std::all_of(values.begin(), values.end(), [](double value) { return std::isfinite(value); });
}

// Makes a style's potential, once the circumstances are known.
struct StyleMaker {
  StyleHalves style;
  PairValues values;
  /// A pair's own cutoff is that of its function of distance, and leaves this one of the charges alone.
  std::optional<double> common_cutoff;
  bool shifts;

  BothHalves read_pair(ValueReader& p, const Circumstances& circumstances) const {
    const bool has_cutoff = !style.is_coulomb_alone && !style.of_distance->has(HalfStyle::finds_own_cutoff);
    HalfNumbers first = style.of_distance->make({p, has_cutoff ? p.positive("cutoff") : 0, shifts, circumstances});
    if (style.of_charges == nullptr) return {std::move(first), std::nullopt};
    const double cutoff = style.is_coulomb_alone                    ? p.positive("cutoff")
                          : p.find("coul_cutoff") || !common_cutoff ? p.positive("coul_cutoff")
                                                                    : *common_cutoff;
    return {std::move(first), style.of_charges->make({p, cutoff, false, circumstances})};
  }

  static void add_14_pair(std::vector<double>& table, ValueReader& p) {
    table.insert(table.end(),
                 {4 * p.find("epsilon14").value_or(p("epsilon")), p.find("sigma14").value_or(p("sigma")), 0});
  }

  PotentialRecipe::Parts operator()(const Circumstances& circumstances) const {
    const HalfStyle* charges = style.of_charges;
    const bool needs_kspace = charges != nullptr && charges->has(HalfStyle::needs_kspace);
    const bool has_14_pairs = style.of_distance->has(HalfStyle::has_14_pairs);
    PotentialPart part{nullptr, !style.of_distance->has(HalfStyle::ignores_special_bonds),
                       charges != nullptr && charges->has(HalfStyle::corrects_partners)};
    std::vector<BothHalves> pairs;
    for (std::size_t pair = 0; pair < values.size(); ++pair) {
      ValueReader p = values.reader(pair);
      if (!values.interacts(pair)) {
        p.require(!needs_kspace, "all charges interact in k-space, so the cutoff must not be 0");
        pairs.push_back({style.of_distance->idle, charges != nullptr ? std::optional(charges->idle) : std::nullopt});
        if (has_14_pairs) part.pairs_14.resize(part.pairs_14.size() + 3);
        continue;
      }
      const BothHalves& both = pairs.emplace_back(read_pair(p, circumstances));
      if (has_14_pairs) add_14_pair(part.pairs_14, p);
      p.finish();
      p.require(are_numbers(both.params({Precision::full, 1})), "the parameters give no finite energy");
      if (!needs_kspace) continue;
      if (pair == 0) part.ewald_cutoff = both.of_charges.value().cutoff;
      p.require(both.of_charges.value().cutoff == part.ewald_cutoff,
                "all types need the same cutoff for their charges");
    }
    part.potential = std::make_shared<JoinedHalves>(style, std::move(pairs));
    return {part};
  }
};

}  // namespace

Potential pair_style(const std::string& style, const NamedValues& settings, const std::vector<PairCoeff>& coefficients,
                     const PairModify& modify) {
  const StyleHalves halves = halves_of(style);
  const HalfStyle& first = *halves.of_distance;
  const std::string owner = "pair style " + style;
  if (modify.shift && first.has(HalfStyle::cannot_shift)) throw Error(owner + " cannot shift its energy");
  std::optional<Mix> mix;
  if (first.has(HalfStyle::mixes))
    mix = modify.mix.value_or(first.has(HalfStyle::mixes_arithmetically) ? Mix::arithmetic : Mix::geometric);
  const std::optional<Mix> energy_mix = first.has(HalfStyle::mixes_by_sixth_power) ? Mix::sixthpower : mix;
  return std::make_shared<PotentialRecipe>(StyleMaker{halves,
                                                      PairValues(owner, settings, coefficients, energy_mix, mix),
                                                      ValueReader(owner, settings).find("cutoff"), modify.shift});
}

Potential overlay(const std::vector<Potential>& parts) {
  if (parts.empty() || std::count(parts.begin(), parts.end(), nullptr) > 0)
    throw Error("an overlay needs one potential or more, and none may be null");
  for (const Potential& part : parts) {
    if (part->type_count() != parts.front()->type_count())
      throw Error("the potentials of an overlay differ in their number of types");
  }
  return std::make_shared<PotentialRecipe>([parts](const Circumstances& circumstances) {
    PotentialRecipe::Parts all;
    for (const Potential& part : parts) {
      const PotentialRecipe::Parts own = PotentialRecipe::parts_of(part, circumstances);
      all.insert(all.end(), own.begin(), own.end());
    }
    return all;
  });
}

}  // namespace mdaccel
