#include "lib/neighbor/size_classes.h"

#include <algorithm>
#include <cmath>

#include "lib/neighbor/neighbor_list.h"

namespace mdaccel {
namespace {

// Two classes cost a few launches and the warps' builder, so they must spare most of the candidates.
constexpr double least_gain = 6;
// Cells are coarse, and give so many times the candidates that bins would.
constexpr double waste_of_cells = 4;
// The limit between the classes is tried at so many sizes, each smaller by the square root of 2.
constexpr int limits_tried = 12;

double limit_number(int k, double largest) { return largest * std::pow(2.0, -0.5 * k); }

// Describes one choice of the classes: the share of small atoms, and the longest cutoffs within and between them.
struct Classes {
  double share = 0;
  double small = 0;
  double mixed = 0;
  double large = 0;

  // Returns the volume that an atom searches, on average.
  double cost() const {
    const double rest = 1 - share;
    return share * share * std::pow(small, 3) + share * rest * (1 + waste_of_cells) * std::pow(mixed, 3) +
           rest * rest * waste_of_cells * std::pow(large, 3);
  }
};

}  // namespace

void SizeClasses::choose(const ListRules& rules) {
  skin_ = rules.skin_around_radii;
  small_cutoff_.reset();
  if (rules.host_list || atoms_.owned() == 0) return;
  const double longest = *std::max_element(rules.cutoffs.begin(), rules.cutoffs.end());
  skin_ ? choose_by_radii(longest) : choose_by_types(rules.cutoffs, longest);
}

void SizeClasses::choose_by_radii(double longest) {
  const double* radii = atoms_.host().radii;
  const double skin = skin_.value_or(0);
  const double largest = std::max(longest - skin, 0.0) / 2;
  double best = std::pow(longest, 3) / least_gain;
  for (int k = 1; k <= limits_tried; ++k) {
    const double limit = limit_number(k, largest);
    double widest = 0;
    int count = 0;
    for (int i = 0; i < atoms_.owned(); ++i) {
      if (radii[i] > limit) continue;
      widest = std::max(widest, radii[i]);
      ++count;
    }
    if (count == 0) return;
    const Classes classes{1.0 * count / atoms_.owned(), 2 * widest + skin, widest + largest + skin, longest};
    if (classes.cost() >= best) continue;
    best = classes.cost();
    small_cutoff_ = classes.small;
    largest_small_radius_ = widest;
  }
}

void SizeClasses::choose_by_types(const std::vector<double>& cutoffs, double longest) {
  const std::size_t types = atoms_.type_count();
  const auto size_of = [&](std::size_t type) { return cutoffs[type * (types + 1)]; };
  double best = std::pow(longest, 3) / least_gain;
  std::vector<double> shares(types);
  double chosen_limit = 0;
  if (std::pow(*std::min_element(cutoffs.begin(), cutoffs.end()), 3) >= best) return;
  const int* of_atom = atoms_.host().types;
  for (int i = 0; i < atoms_.owned(); ++i) shares[of_atom[i] - 1] += 1.0 / atoms_.owned();
  for (int k = 1; k <= limits_tried; ++k) {
    const double limit = limit_number(k, longest);
    Classes classes;
    for (std::size_t pair = 0; pair < cutoffs.size(); ++pair) {
      const int small_ones = int{size_of(pair / types) <= limit} + int{size_of(pair % types) <= limit};
      double& cutoff = small_ones == 2 ? classes.small : small_ones == 1 ? classes.mixed : classes.large;
      cutoff = std::max(cutoff, cutoffs[pair]);
    }
    for (std::size_t type = 0; type < types; ++type) classes.share += size_of(type) <= limit ? shares[type] : 0;
    if (classes.cost() >= best) continue;
    best = classes.cost();
    small_cutoff_ = classes.small;
    chosen_limit = limit;
  }
  if (!small_cutoff_) return;

  std::vector<TypeSize<double, double, double>> table(types);
  for (std::size_t pair = 0; pair < cutoffs.size(); ++pair) {
    float& reach = table[pair / types].reach_squared[size_of(pair % types) > chosen_limit ? 1 : 0];
    reach = std::max(reach, static_cast<float>(context_.format().squared(cutoffs[pair])));
  }
  for (std::size_t type = 0; type < types; ++type) table[type].is_large = size_of(type) > chosen_limit;
  context_.device().assign(type_sizes_, table);
}

// Wider cells take one thread long to go through, and narrower ones give a search more rows.
int SizeClasses::bins_per_cell(int axis) const {
  return std::max(static_cast<int>(packed_.domain().cutoff / 3 / packed_.bins().grid().size(axis)), 1);
}

int SizeClasses::cells_along(int axis) const {
  return (packed_.bins().grid().count(axis) - 1) / bins_per_cell(axis) + 1;
}

KernelParams SizeClasses::settings() const {
  const NumberFormat& format = context_.format();
  return format.params<SizeSettings>([&](auto& s) {
    s.skin = skin_.value_or(0) / format.length_unit;
    if (!is_graded()) return;
    s.largest_small_radius = largest_small_radius_ / format.length_unit;
    for (int axis = 0; axis < 3; ++axis) {
      s.bins_per_cell[axis] = bins_per_cell(axis);
      s.cells[axis] = cells_along(axis);
    }
  });
}

void SizeClasses::follow_sort() {
  geryon::Device& device = context_.device();
  const NumberFormat& format = context_.format();
  if (skin_)
    context_.gather_rows(packed_.count(), format.accum_bytes(), atoms_.order.host_index, atoms_.radii.with_remote(),
                         radii_);
  if (!is_graded()) return;
  const int entries = cells_along(0) * cells_along(1) * cells_along(2) + 1;
  device.reserve(cell_counts_, entries * sizeof(int));
  device.reserve(large_atoms_, packed_.count() * sizeof(int));
  device.reserve(largest_radius_, sizeof(int));
  device.fill(largest_radius_, 0, sizeof(int));
  const auto collect = [&](const Buffer& starts) {
    context_.kernel("collect_large_atoms", {"kernels/neighbor/large_atoms.cl"},
                    {{"FOLDED_BINS", 0}, {"BY_RADII", skin_.has_value()}})(
        {static_cast<std::size_t>(entries), 16.0 * packed_.count()}, settings(), packed_.bins().grid().params(format),
        packed_.as_they_are(), radii_, type_sizes_, packed_.bins().starts(), cell_counts_, largest_radius_, starts,
        large_atoms_, context_.status().for_reading());
  };
  collect(Buffer());
  prefix_sum_(entries, cell_counts_, cell_starts_);
  collect(cell_starts_);
}

}  // namespace mdaccel
