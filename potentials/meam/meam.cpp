#include "potentials/meam/meam.h"

#include <algorithm>
#include <map>
#include <utility>

#include "lib/forces/pair/formula.h"
#include "potentials/pair/no_dispersion.cl"

namespace mdaccel {

#include "potentials/meam/parameters.cl"

namespace {

static_assert(static_cast<int>(AngularFactor::smoothed_root) == MEAM_SMOOTHED_ROOT &&
              static_cast<int>(AngularFactor::exponential) == MEAM_EXPONENTIAL &&
              static_cast<int>(AngularFactor::logistic) == MEAM_LOGISTIC &&
              static_cast<int>(AngularFactor::signed_root) == MEAM_SIGNED_ROOT);

// The ZBL repulsion of a collision cascade needs this much more range than the embedding energies would give the sums.
constexpr double range_for_collisions = 64;
// If C_min is not below C_max, the screening is a step.
constexpr double slope_of_a_step = 1e18;

/// Holds a model for the kernel. What that calls an element is a kind here: the types with one element and one row of
/// scales.
class MeamKinds {
 public:
  MeamKinds(const MeamModel& model, const std::vector<int>& element_of_type,
            const std::function<double(int, int)>& scale)
      : model_(model) {
    const std::vector<int> types = sort_into_kinds(element_of_type, scale);
    std::map<std::pair<int, int>, int> table_starts;
    for (const int i : types) {
      const int center = element_of_type[i];
      elements_.push_back({model.elements[center], scale(i, i)});
      for (const int j : types) {
        const int neighbor = element_of_type[j];
        const auto [table, is_new] = table_starts.emplace(std::minmax(center, neighbor), tables_.size() / 4);
        if (is_new) add_table(model.pair_energy(center, neighbor));
        // The furthest point of an ellipse with C above 2 is not the other end of the bond.
        double most = 2;
        for (const int k : types) {
          ranges_.push_back(model.screening(center, neighbor, element_of_type[k]));
          most = std::max(most, ranges_.back().most);
        }
        pairs_.push_back({most * most / (4 * (most - 1)), scale(i, j), table->second});
      }
    }
    model_.screening = nullptr;
    model_.pair_energy = nullptr;
  }

  const std::vector<int>& kind_of_type() const { return kind_of_type_; }
  int count() const { return static_cast<int>(elements_.size()); }

  /// Returns how far from a center an atom can be, and still screen one of its bonds.
  double reach() const {
    double factor = 1;
    for (const Pair& pair : pairs_) factor = std::max(factor, pair.screening_reach);
    return model_.cutoff * std::sqrt(factor);
  }

  double largest_embedding_energy() const {
    double most = 0;
    for (const Element& element : elements_) most = std::max(most, std::abs(element.embedding_energy));
    return most;
  }

  /// Returns the buffer that parameters.cl describes.
  KernelParams params(const NumberFormat& format) const {
    KernelParams rest;
    for (const Element& element : elements_) append(rest, params_of(element, format));
    for (const Pair& pair : pairs_) {
      append(rest, format.params<MeamPairParameters>([&](auto& p) {
        p.screening_reach = pair.screening_reach;
        p.scale = pair.scale;
        p.table = pair.table;
      }));
    }
    for (const auto& [least, most] : ranges_)
      append(rest, format.reals({most, least < most ? 1 / (most - least) : slope_of_a_step}));
    const std::size_t record_bytes = 4 * format.real_bytes();
    const std::size_t records = (settings(format, 0).size() + rest.size() + record_bytes - 1) / record_bytes;
    KernelParams all = settings(format, static_cast<int>(records));
    append(all, rest);
    all.resize(records * record_bytes);
    append(all, format.reals(tables_));
    return all;
  }

 private:
  struct Element : MeamElement {
    double scale;
  };
  struct Pair {
    double screening_reach, scale;
    int table;
  };

  // Fills in each type's kind, and returns a type of each kind.
  std::vector<int> sort_into_kinds(const std::vector<int>& element_of_type,
                                   const std::function<double(int, int)>& scale) {
    const auto type_count = static_cast<int>(element_of_type.size());
    std::map<std::pair<int, std::vector<double>>, int> kinds;
    std::vector<int> types;
    kind_of_type_.assign(type_count, -1);
    for (int i = 0; i < type_count; ++i) {
      if (element_of_type[i] < 0) continue;
      std::vector<double> row(type_count);
      for (int j = 0; j < type_count; ++j) row[j] = element_of_type[j] < 0 ? 0 : scale(i, j);
      const auto [kind, is_new] = kinds.emplace(std::pair(element_of_type[i], std::move(row)), types.size());
      if (is_new) types.push_back(i);
      kind_of_type_[i] = kind->second;
    }
    return types;
  }

  void add_table(const Spline& spline) {
    intervals_ = static_cast<int>(spline.size());
    append_records(tables_, spline, 1);
  }

  KernelParams settings(const NumberFormat& format, int tables_start) const {
    return format.params<MeamSettings>([&](auto& p) {
      p.cutoff = model_.cutoff / format.length_unit;
      p.inverse_taper = format.length_unit / model_.taper;
      p.steps_per_length = format.length_unit / model_.distance_step;
      p.smoothing = model_.smoothing;
      p.element_count = count();
      p.intervals = intervals_;
      p.tables_start = tables_start;
      p.averages_weights = model_.weights == AlloyWeights::averaged || model_.weights == AlloyWeights::inside_densities;
      p.is_linear_below_zero = model_.is_linear_below_zero;
    });
  }

  KernelParams params_of(const Element& element, const NumberFormat& format) const {
    const bool is_multistate = model_.weights == AlloyWeights::multistate;
    const bool carries_t = is_multistate || model_.weights == AlloyWeights::inside_densities;
    return format.params<MeamElementParameters>([&](auto& p) {
      p.inverse_distance = format.length_unit / element.distance;
      p.amplitude[0] = element.density;
      p.beta[0] = element.spherical_beta;
      for (int l = 0; l < MEAM_ORDERS; ++l) {
        const double t = element.t[l];
        const double denominator = carries_t ? t * t : 1;
        p.amplitude[1 + l] = element.density * (carries_t ? t : 1);
        p.beta[1 + l] = element.beta[l];
        p.amplitude[1 + MEAM_ORDERS + l] = element.density * element.second_t[l];
        p.beta[1 + MEAM_ORDERS + l] = element.second_beta[l];
        p.numerator[l] = t;
        p.denominator[l] = denominator;
        // This is also what the average comes to with one element.
        p.weights[l] = is_multistate ? 1 : t == 0 ? 0 : t / denominator;
        p.shape[l] = element.shape[l];
      }
      p.inverse_background = 1 / element.background;
      p.embedding_energy = element.embedding_energy;
      p.scale = element.scale;
      p.form = static_cast<int>(element.form);
      p.background_follows_weights = element.background_follows_weights;
    });
  }

  MeamModel model_;
  std::vector<int> kind_of_type_;
  std::vector<Element> elements_;
  std::vector<Pair> pairs_;
  std::vector<ScreeningRange> ranges_;
  std::vector<double> tables_;
  int intervals_ = 0;
};

}  // namespace

Potential meam_potential(const MeamModel& model, const std::vector<int>& element_of_type,
                         const std::function<double(int, int)>& scale) {
  const auto kinds = std::make_shared<const MeamKinds>(model, element_of_type, scale);
  ManyBodyPotential whole;
  whole.formula =
      model.weights == AlloyWeights::multistate ? "potentials/meam/multistate.cl" : "potentials/meam/meam.cl";
  whole.element_count = kinds->count();
  whole.element_of_type = kinds->kind_of_type();
  whole.energy_scale = range_for_collisions * kinds->largest_embedding_energy();
  whole.reach.assign(static_cast<std::size_t>(kinds->count()) * kinds->count(), kinds->reach());
  whole.parameters = [kinds](const NumberFormat& format) { return kinds->params(format); };

  std::vector<formulas::NoDispersion> pairs;
  for (const int center : element_of_type) {
    for (const int neighbor : element_of_type) pairs.push_back({center < 0 || neighbor < 0 ? 0 : model.cutoff});
  }
  return pair_potential(std::move(pairs), std::move(whole));
}

}  // namespace mdaccel
