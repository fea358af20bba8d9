#include "lib/output/structure/bond_order.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

namespace mdaccel {
namespace {

// Returns the coefficients of the recurrence of normalized harmonics, with the Condon-Shortley phase:
//   y_00 = sqrt(1 / 4 pi)      y_mm = -sqrt((2 m + 1) / 2 m) y_m-1,m-1
//   c_l+1,m y_l+1,m = z y_lm - c_lm y_l-1,m      c_lm = sqrt((l^2 - m^2) / (4 l^2 - 1))
std::vector<double> harmonic_coefficients(int highest_degree) {
  const auto c = [](double l, double m) { return l == m ? 0 : std::sqrt((l * l - m * m) / (4 * l * l - 1)); };
  std::vector<double> coefficients;
  double sectoral = std::sqrt(1 / (4 * M_PI));
  for (int m = 0; m <= highest_degree; ++m) {
    if (m > 0) sectoral *= -std::sqrt((2 * m + 1) / (2.0 * m));
    coefficients.push_back(sectoral);
    for (int l = m; l <= highest_degree; ++l)
      coefficients.insert(coefficients.end(), {1 / c(l + 1, m), c(l, m) / c(l + 1, m)});
  }
  return coefficients;
}

NeighborWalk::Analysis bond_order_analysis(const BondOrder::Settings& settings) {
  return {"kernels/output/structure/bond_order.cl",
          settings.nearest > 0 ? NeighborWalk::Threads::nearest : NeighborWalk::Threads::one, /*columns=*/0,
          settings.nearest, settings.harmonics()};
}

}  // namespace

int BondOrder::Settings::harmonics() const {
  int count = 0;
  for (const int l : std::set(degrees.begin(), degrees.end())) count += l + 1;
  return count;
}

int BondOrder::Settings::width() const {
  const int sets = 1 + (has_w ? 1 : 0) + (has_w_hat ? 1 : 0);
  return sets * static_cast<int>(degrees.size()) + (components_of ? 2 * (2 * degrees[*components_of] + 1) : 0);
}

BondOrder::BondOrder(System& system, Neighborhood neighborhood, Settings settings)
    : LocalStructure(system, std::move(neighborhood), bond_order_analysis(settings), settings.width()),
      settings_(std::move(settings)),
      highest_degree_(*std::max_element(settings_.degrees.begin(), settings_.degrees.end())) {
  static_assert(sizeof(HarmonicDegree) == 4 * sizeof(int));
  std::vector<int> table;
  std::vector<int> first_harmonics(highest_degree_ + 1, -1);
  std::vector<int> orders;
  int harmonics = 0;
  for (const int l : settings_.degrees) {
    if (first_harmonics[l] < 0) first_harmonics[l] = std::exchange(harmonics, harmonics + l + 1);
    const int first_term = static_cast<int>(orders.size() / 2);
    for (int m1 = -l; m1 <= 0 && !settings_.weights.empty(); ++m1) {
      for (int m2 = 0; m2 <= -m1 - m2; ++m2) orders.insert(orders.end(), {m1, m2});
    }
    table.insert(table.end(), {l, first_harmonics[l], first_term, static_cast<int>(orders.size() / 2)});
  }
  table.insert(table.end(), first_harmonics.begin(), first_harmonics.end());
  table.insert(table.end(), orders.begin(), orders.end());
  std::vector<double> numbers = harmonic_coefficients(highest_degree_);
  numbers.insert(numbers.end(), settings_.weights.begin(), settings_.weights.end());
  context_.device().assign(table_, table);
  context_.device().assign(numbers_, context_.format().accums(numbers));
}

void BondOrder::launch(const Buffer& results) {
  const KernelParams parameters = context_.format().params<BondOrderLayout>([&](auto& p) {
    p.degrees = static_cast<int>(settings_.degrees.size());
    p.highest_degree = highest_degree_;
    p.width = settings_.width();
    int end = p.degrees;
    p.first_w = settings_.has_w ? std::exchange(end, end + p.degrees) : -1;
    p.first_w_hat = settings_.has_w_hat ? std::exchange(end, end + p.degrees) : -1;
    p.first_component = settings_.components_of ? end : -1;
    p.index_of_components = settings_.components_of.value_or(0);
  });
  walk_.launch(parameters, {table_, numbers_, none_, results});
}

}  // namespace mdaccel
