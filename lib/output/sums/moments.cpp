#include "lib/output/sums/moments.h"

#include <algorithm>

#include "lib/ops/values/attributes.h"

namespace mdaccel::moments {
namespace {

// The pivot stays until the shift would cost four digits, since a launch with new arguments is not replayed as a graph.
constexpr double most_cancellation = 1e4;

constexpr int tensor_axes[6][2] = {{0, 0}, {1, 1}, {2, 2}, {0, 1}, {0, 2}, {1, 2}};

void append_vector(Terms& terms, const Value3& vector) { terms.insert(terms.end(), vector.begin(), vector.end()); }

// These four terms come last.
Terms with_center(Terms terms, const Value& weight, const Value3& place) {
  append_vector(terms, weight * place);
  terms.push_back(weight);
  return terms;
}

double first_moment(const Sums& sums, int axis) { return sums[sums.size() - 4 + axis]; }

}  // namespace

Value3 CentralMoments::arm() const { return values::unwrapped_position() - Value3{pivot_[0], pivot_[1], pivot_[2]}; }

Vec3 CentralMoments::pivot_to_center(const Sums& sums, double total_mass) const {
  const double divisor = total_mass > 0 ? total_mass : 1;
  Vec3 shift{};
  for (int axis = 0; axis < 3; ++axis)
    shift[axis] = (first_moment(sums, axis) + (mass(sums) - divisor) * pivot_[axis]) / divisor;
  return shift;
}

void CentralMoments::follow_center(const Vec3& to_center, double weight, double second_moment) {
  const double shift = to_center[0] * to_center[0] + to_center[1] * to_center[1] + to_center[2] * to_center[2];
  if (!(weight * shift > most_cancellation * second_moment)) return;
  for (int axis = 0; axis < 3; ++axis) pivot_[axis] += to_center[axis];
}

Terms CentralMoments::gyration_terms() const {
  const Value3 r = arm();
  const Value m = values::mass();
  const Value3 moment = m * r;
  Terms terms;
  for (const auto& [a, b] : tensor_axes) terms.push_back(moment[a] * r[b]);
  return with_center(std::move(terms), m, r);
}

SymTensor CentralMoments::gyration(const Sums& sums, double total_mass) {
  const Vec3 s = pivot_to_center(sums, total_mass);
  SymTensor tensor{};
  for (int k = 0; k < 6; ++k) {
    const auto [a, b] = tensor_axes[k];
    tensor[k] = sums[k] - s[a] * first_moment(sums, b) - s[b] * first_moment(sums, a) + mass(sums) * s[a] * s[b];
    if (a == b) tensor[k] = std::max(tensor[k], 0.0);
  }
  follow_center(s, mass(sums), trace(tensor));
  return tensor;
}

Terms CentralMoments::displacement_terms(const Value3& origins) const {
  const Value3 r = arm();
  const Value3 displacement = r - origins;
  Terms terms = moments::displacement_terms(displacement);
  append_vector(terms, displacement);
  return with_center(std::move(terms), values::mass(), r);
}

Vec3 CentralMoments::squared_displacements(const Sums& sums, double total_mass) {
  const Vec3 s = pivot_to_center(sums, total_mass);
  const double atoms = sums[3];
  Vec3 squares{};
  for (int axis = 0; axis < 3; ++axis)
    squares[axis] = std::max(sums[axis] - s[axis] * (2 * sums[4 + axis] - atoms * s[axis]), 0.0);
  follow_center(s, atoms, squares[0] + squares[1] + squares[2]);
  return squares;
}

Terms displacement_terms(const Value3& displacement) {
  const auto& [x, y, z] = displacement;
  return {x * x, y * y, z * z, 1};
}

Value3 running_mean(const Value3& mean, int earlier, const Value3& present) {
  const Value3 sum = Value(earlier) * mean;
  return 1.0 / (earlier + 1) * Value3{sum[0] + present[0], sum[1] + present[1], sum[2] + present[2]};
}

Terms autocorrelation_terms(const Value3& earlier_velocity) {
  const Value3 v = values::velocity();
  return {v[0] * earlier_velocity[0], v[1] * earlier_velocity[1], v[2] * earlier_velocity[2]};
}

Terms momentum_terms() {
  const Value3 momentum = values::mass() * values::velocity();
  return {momentum.begin(), momentum.end()};
}

// In SI units, m r^2 would not fit a float.
Terms spin_terms() {
  const Value3 rim_velocity = values::radius() * values::omega();
  return {values::mass() * dot(rim_velocity, rim_velocity)};
}

Terms dipole_terms(const Value& charge, const Value3& point_dipole, const Value& weight) {
  const Value3 x = values::unwrapped_position();
  Terms terms;
  for (int axis = 0; axis < 3; ++axis) terms.push_back(charge * x[axis] + point_dipole[axis]);
  terms.push_back(charge);
  return with_center(std::move(terms), weight, x);
}

Vec3 dipole(const Sums& sums) {
  const double weight = sums.back() > 0 ? sums.back() : 1;
  Vec3 moment{};
  for (int axis = 0; axis < 3; ++axis) moment[axis] = sums[axis] - sums[3] * (first_moment(sums, axis) / weight);
  return moment;
}

}  // namespace mdaccel::moments
