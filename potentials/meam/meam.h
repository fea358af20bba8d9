// The modified embedded-atom method, from parameters whose pair energies are already tabulated. The equations are in
// meam.cl and the files that it names. All numbers are in the host's units.
#pragma once

#include <array>
#include <functional>
#include <vector>

#include "mdaccel/potentials.h"
#include "potentials/pair/spline.h"

namespace mdaccel {

/// Names a form of G(Gamma); see embedding.cl.
enum class AngularFactor { smoothed_root, exponential, logistic, signed_root };

/// Says how an atom in an alloy gets its weights t_l.
enum class AlloyWeights {
  /// They are the averages of its neighbors' t.
  averaged,
  /// Each neighbor's partial densities carry its t, and the weights are the average of t over that of t^2.
  inside_densities,
  /// They are those of its own element.
  own,
  /// Two sets of partial densities carry all the weights.
  multistate,
};

/// Holds one element's parameters. Arrays of three are for the orders 1 to 3.
struct MeamElement {
  /// These are r_e, the factor rho_0 on the atomic densities, and A E_c.
  double distance, density, embedding_energy;
  double spherical_beta;
  std::array<double, 3> beta, t;
  /// These two are for the second set of the multistate method.
  std::array<double, 3> second_beta, second_t;
  AngularFactor form;
  double background;
  /// If this is set, the background is multiplied by G of the sum of t_l shape_l.
  bool background_follows_weights;
  /// These are the shape factors of the reference structure, over its squared coordination.
  std::array<double, 3> shape;
};

/// Holds C_min and C_max, of which neither may be negative.
struct ScreeningRange {
  double least, most;
};

/// Holds a whole parameter set.
struct MeamModel {
  /// These are r_c, and the width of the taper below it.
  double cutoff, taper;
  /// This is the power with which the smoothed root's square falls.
  double smoothing;
  bool is_linear_below_zero;
  AlloyWeights weights;
  std::vector<MeamElement> elements;
  /// This returns the range in which the third element screens a bond between the first two.
  std::function<ScreeningRange(int, int, int)> screening;
  /// This returns phi of two elements, in steps of `distance_step` from 0.
  std::function<Spline(int, int)> pair_energy;
  double distance_step;
};

/// Returns the potential, which needs an EnvironmentForce. Types count from 0, and those with the element -1 take no
/// part. `scale(i, j)` multiplies the pair energy and all forces of a bond, and `scale(i, i)` the embedding energy too.
Potential meam_potential(const MeamModel& model, const std::vector<int>& element_of_type,
                         const std::function<double(int, int)>& scale);

}  // namespace mdaccel
