#include "lib/api/pppm_choice.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "lib/api/model_checks.h"
#include "lib/domain/box_geometry.h"

namespace mdaccel {
namespace {

// These are Deserno and Holm's a_m, for the orders from 2 on.
constexpr std::array<std::array<double, 7>, 6> aliasing_series{{
    {1.0 / 50, 5.0 / 294},
    {1.0 / 588, 7.0 / 1440, 21.0 / 3872},
    {1.0 / 4320, 3.0 / 1936, 7601.0 / 2271360, 143.0 / 28800},
    {1.0 / 23232, 7601.0 / 13628160, 143.0 / 69120, 517231.0 / 106536960, 106640677.0 / 11737571328},
    {691.0 / 68140800, 13.0 / 57600, 47021.0 / 35512320, 9694607.0 / 2095994880, 733191589.0 / 59609088000,
     326190917.0 / 11700633600},
    {1.0 / 345600, 3617.0 / 35512320, 745739.0 / 838397952, 56399353.0 / 12773376000, 25091609.0 / 1560084480,
     1755948832039.0 / 36229939200000, 4887769399.0 / 37838389248},
}};

constexpr int most_mesh_points_along = 4096;
constexpr double most_mesh_points = 1 << 29;

bool is_quick_to_transform(int points) {
  for (const int factor : {2, 3, 5}) {
    while (points % factor == 0) points /= factor;
  }
  return points == 1;
}

// Estimates the RMS errors of the forces, in the unit of the accuracy.
class ForceErrors {
 public:
  ForceErrors(const Model& model, double cutoff, int order) : cutoff_(cutoff), order_(order) {
    const BoxMatrix h = edges_of(model.box);
    const Units& u = model.units;
    edges_ = {h[0], std::hypot(h[3], h[1]), std::hypot(h[4], h[5], h[2])};
    const double squares = std::inner_product(model.charges.begin(), model.charges.end(), model.charges.begin(), 0.0);
    scale_ = squares * std::pow(u.angstrom / u.qelectron, 2) /
             std::sqrt(static_cast<double>(model.charges.size()) * h[0] * h[1] * h[2]);
  }

  double of_pairs(double g) const { return 2 * scale_ * std::exp(-std::pow(g * cutoff_, 2)) / std::sqrt(cutoff_); }

  double along(int axis, int points, double g) const {
    const double x = g * edges_.at(axis) / points;
    double sum = 0;
    for (int m = order_ - 1; m >= 0; --m) sum = sum * x * x + aliasing_series.at(order_ - 2).at(m);
    return scale_ * std::pow(x, order_) * std::sqrt(g * std::sqrt(2 * M_PI) * sum);
  }

  double of_mesh(const std::array<int, 3>& mesh, double g) const {
    return std::hypot(along(0, mesh[0], g), along(1, mesh[1], g), along(2, mesh[2], g)) / std::sqrt(3);
  }

  // Returns the g from which on `is_enough` holds, among those for which the estimates are good.
  template <typename Predicate>
  double least_g(const Predicate& is_enough) const {
    double low = 1.5 / cutoff_;
    double high = 7 / cutoff_;
    for (int halving = 0; halving < 60; ++halving) {
      const double middle = (low + high) / 2;
      (is_enough(middle) ? high : low) = middle;
    }
    return high;
  }

 private:
  double cutoff_;
  int order_;
  Vec3 edges_{};
  double scale_ = 0;
};

}  // namespace

KSpaceSettings choose_pppm(const Model& model, double cutoff) {
  KSpaceSettings chosen = model.kspace.value();
  require_of_model(model.box.periodic == Box().periodic, "PPPM needs a periodic box");
  require_of_model(chosen.accuracy > 0 && chosen.accuracy < 1, "PPPM's accuracy must lie between 0 and 1");
  require_of_model(chosen.order >= 2 && chosen.order <= 7, "PPPM's order must be from 2 to 7");
  require_of_model(chosen.gewald >= 0 && std::isfinite(chosen.gewald), "PPPM's gewald must be positive, or 0");
  const ForceErrors errors(model, cutoff, chosen.order);
  const double g = chosen.gewald > 0 ? chosen.gewald
                                     : errors.least_g([&](double x) { return errors.of_pairs(x) <= chosen.accuracy; });
  for (int axis = 0; axis < 3; ++axis) {
    int& points = chosen.mesh.at(axis);
    require_of_model(points == 0 || points >= 2, "PPPM's mesh needs two points or more along each edge, or 0");
    if (points != 0) continue;
    points = chosen.order;
    while (points <= most_mesh_points_along &&
           (!is_quick_to_transform(points) || errors.along(axis, points, g) > chosen.accuracy))
      ++points;
  }
  const auto& [nx, ny, nz] = chosen.mesh;
  require_of_model(std::max({nx, ny, nz}) <= most_mesh_points_along && 1.0 * nx * ny * nz <= most_mesh_points,
                   "PPPM's mesh is too large; ask for less accuracy, or use a longer cutoff");
  if (chosen.gewald == 0)
    chosen.gewald = errors.least_g([&](double x) { return errors.of_pairs(x) <= errors.of_mesh(chosen.mesh, x); });
  return chosen;
}

}  // namespace mdaccel
