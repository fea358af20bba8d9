// REBO and AIREBO as the host sees them. The names are those of Stuart, Tutein and Harrison, J Chem Phys, 112,
// 6472-6486 (2000), and the numbers are in the host's units.
#pragma once

#include <array>
#include <vector>

#include "lib/forces/pair/pair_potential.h"

namespace mdaccel {

#include "potentials/airebo/parameters.cl"

/// Holds the coefficients of REBO, of AIREBO's two further terms, and the reach of their lists.
struct Airebo {
  /// Holds the two ends of a switch.
  struct Range {
    double start, end;
  };
  /// Holds the coefficients of one pair of elements; see parameters.cl.
  struct OfPair {
    Range weight, dihedral_weight;
    double A, Q, alpha;
    std::array<double, 3> B, beta;
    double torsion;
    /// These are the ranges of S(t_r) and S(t_b).
    Range distance, bond_order;
    double sigma, epsilon, morse_alpha, morse_minimum;
  };
  /// Holds the pieces of a spline g as coefficients of the powers of cos theta, and the cosines around them.
  struct AngularSpline {
    std::vector<double> bounds;
    std::vector<std::array<double, G_COEFFICIENTS>> pieces;
  };
  enum class Well { none, lennard_jones, morse };

  /// This has CARBON, HYDROGEN or NO_ELEMENT for each type.
  std::vector<int> element_of_type;
  std::array<OfPair, ELEMENT_PAIRS> pairs;
  std::array<AngularSpline, G_SPLINE_COUNT> g;
  /// This has four numbers for each knot of each spline over coordination numbers; see parameters.cl.
  std::vector<double> knots;
  Range blend, conjugated;
  /// This is a range of cos theta.
  Range straight;
  double lambda_rate;
  std::array<double, 2> rho;
  bool has_torsion;
  Well well;
  /// These two are in units of sigma.
  double cutoff;
  Range taper;
  /// A list reaches `skin` further than its pairs matter, but no further than `longest_list`.
  double skin, longest_list;
  /// This is true if the host may leave the lists as they are after an atom has moved half the skin.
  bool may_outrun_skin;
  /// The host's bins are this long at least. It is 0 if the host has none.
  double host_bin_size;
};

/// Gives the pair loop its part of the dispersion, and an AireboForce the rest.
class AireboPotential : public PairPotential {
 public:
  explicit AireboPotential(Airebo coefficients) : airebo_(std::move(coefficients)) {}

  const char* formula() const override;
  int type_count() const override { return static_cast<int>(airebo_.element_of_type.size()); }
  /// Without dispersion, this is the cutoff of a bond.
  double cutoff(int center, int neighbor) const override;
  KernelParams pair_parameters(int center, int neighbor, const NumberFormat& format) const override;

  const Airebo& coefficients() const { return airebo_; }
  bool has_dispersion() const { return airebo_.well != Airebo::Well::none && sigmas_to_cutoff() > 0; }
  /// Returns the pair of elements that two types make, or NO_ELEMENT.
  int elements_of(int center, int neighbor) const;
  /// Returns the distance within which the dispersion of a pair of elements depends on its bond order.
  double switched_reach(int elements) const;
  /// Returns the attraction of two carbons at the start of their switch, which is of the order of a bond's energy.
  double energy_scale() const;
  /// Returns the AireboParameters.
  KernelParams parameters(const NumberFormat& format) const;

 private:
  template <typename Parameters>
  void store_dispersion(int elements, const NumberFormat& format, Parameters& p) const;
  double sigmas_to_cutoff() const { return std::min(airebo_.cutoff, airebo_.taper.end); }

  Airebo airebo_;
};

}  // namespace mdaccel
