// Each quantity here takes one pass over a group. One function gives the terms that a task sums, and another turns
// their sums over all ranks into the result. Positions are unwrapped, and all is in the host's units.
#pragma once

#include <vector>

#include "lib/core/tensors.h"
#include "lib/ops/values/value.h"
#include "mdaccel/box.h"

namespace mdaccel::moments {

using Terms = std::vector<Value>;
using Sums = std::vector<double>;

/// Sums second moments about a group's center of mass, which is not known beforehand. They are taken about a pivot
/// near it, and then moved by the parallel axis theorem, which costs digits only if the pivot is far off.
class CentralMoments {
 public:
  explicit CentralMoments(const Vec3& pivot = {}) : pivot_(pivot) {}

  /// Returns the terms of the gyration tensor.
  Terms gyration_terms() const;
  /// Returns the sum of m r r as xx, yy, zz, xy, xz, yz. The center is the sum of m x over `total_mass`.
  SymTensor gyration(const Sums& sums, double total_mass);

  /// Returns terms that begin as displacement_terms does, for origins that are measured from the center of mass.
  Terms displacement_terms(const Value3& origins) const;
  /// Returns the sums of the squared displacements along each axis. The center is found as for `gyration`.
  Vec3 squared_displacements(const Sums& sums, double total_mass);

  /// Returns the present mass of the group, from either kind of sums.
  static double mass(const Sums& sums) { return sums.back(); }

 private:
  Value3 arm() const;
  Vec3 pivot_to_center(const Sums& sums, double total_mass) const;
  void follow_center(const Vec3& to_center, double weight, double second_moment);

  Vec3 pivot_;
};

/// Returns the squares of a displacement's components, and then 1, which counts the atoms.
Terms displacement_terms(const Value3& displacement);
/// Returns the mean of so many earlier positions and the present one.
Value3 running_mean(const Value3& mean, int earlier, const Value3& present);
/// Returns the products of the velocity's components with those of an earlier one.
Terms autocorrelation_terms(const Value3& earlier_velocity);
/// Returns m v.
Terms momentum_terms();
/// Returns m r^2 omega^2, which is proportional to a sphere's energy of rotation.
Terms spin_terms();

/// Returns the terms of a dipole moment. The center is the mean position, weighted by `weight`.
Terms dipole_terms(const Value& charge, const Value3& point_dipole, const Value& weight);
/// Returns the sum of q (x - center) + mu.
Vec3 dipole(const Sums& sums);

}  // namespace mdaccel::moments
