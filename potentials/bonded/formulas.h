// Declares the bonded formulas' parameters for the host, and converts the series in which some styles are given.
#pragma once

#include <array>
#include <cmath>

#include "lib/forces/bonded/bonded_potential.h"

namespace mdaccel {

inline namespace bonded {

using accum = double;

#include "potentials/bonded/angles/angle_ends.cl"
#include "potentials/bonded/angles/class2_angle.cl"
#include "potentials/bonded/angles/cosine_angle.cl"
#include "potentials/bonded/angles/exponential_angle.cl"
#include "potentials/bonded/angles/gaussian_angle.cl"
#include "potentials/bonded/angles/harmonic_angle.cl"
#include "potentials/bonded/angles/meltable_angle.cl"
#include "potentials/bonded/angles/quartic_angle.cl"
#include "potentials/bonded/angles/restricted_angle.cl"
#include "potentials/bonded/angles/shifted_cosine_angle.cl"
#include "potentials/bonded/angles/simple_fourier_angle.cl"
#include "potentials/bonded/angles/tabulated_angle.cl"
#include "potentials/bonded/bonds/fene_bond.cl"
#include "potentials/bonded/bonds/fene_nm_bond.cl"
#include "potentials/bonded/bonds/gaussian_bond.cl"
#include "potentials/bonded/bonds/morse_bond.cl"
#include "potentials/bonded/bonds/nonlinear_bond.cl"
#include "potentials/bonded/bonds/polynomial_bond.cl"
#include "potentials/bonded/bonds/restrained_bond.cl"
#include "potentials/bonded/bonds/shifted_bond.cl"
#include "potentials/bonded/bonds/tabulated_bond.cl"
#include "potentials/bonded/dihedrals/class2_torsion.cl"
#include "potentials/bonded/dihedrals/correction_map.cl"
#include "potentials/bonded/dihedrals/cosine_torsion.cl"
#include "potentials/bonded/dihedrals/exponential_torsion.cl"
#include "potentials/bonded/dihedrals/fading_torsion.cl"
#include "potentials/bonded/dihedrals/fourier_torsion.cl"
#include "potentials/bonded/dihedrals/helix_torsion.cl"
#include "potentials/bonded/dihedrals/polynomial_torsion.cl"
#include "potentials/bonded/dihedrals/quadratic_torsion.cl"
#include "potentials/bonded/dihedrals/restricted_torsion.cl"
#include "potentials/bonded/dihedrals/spherical_torsion.cl"
#include "potentials/bonded/dihedrals/tabulated_torsion.cl"
#include "potentials/bonded/dihedrals/torsion_ends.cl"
#include "potentials/bonded/impropers/class2_improper.cl"
#include "potentials/bonded/impropers/distance_improper.cl"
#include "potentials/bonded/impropers/fourier_improper.cl"
#include "potentials/bonded/impropers/harmonic_improper.cl"
#include "potentials/bonded/impropers/ring_improper.cl"
#include "potentials/bonded/impropers/squared_cosine_improper.cl"

}  // namespace bonded

/// Writes one Fourier series in the torsion angle at the end of a table.
class TorsionSeries {
 public:
  explicit TorsionSeries(std::vector<double>& table) : table_(table), first_(table.size()) {}

  /// Adds cosine cos(n phi) + sine sin(n phi). Both amplitudes are energies.
  TorsionSeries& add(int n, double cosine, double sine = 0) {
    if (n == 0) {
      offset_ += cosine;
      return *this;
    }
    const std::size_t end = first_ + 2 * n;
    table_.resize(std::max(table_.size(), end));
    table_[end - 2] += cosine;
    table_[end - 1] += sine;
    return *this;
  }

  /// Adds k (1 + cos(n phi - shift)), given the shift's cosine and sine.
  TorsionSeries& add_barrier(double k, int n, double cosine, double sine) {
    return add(0, k).add(n, k * cosine, k * sine);
  }

  /// Returns the parameters that select this series. No later series may have been written to the table yet.
  FourierTorsion parameters() const {
    return {offset_, static_cast<double>(first_), static_cast<double>(table_.size() - first_) / 2};
  }

 private:
  std::vector<double>& table_;
  std::size_t first_;
  double offset_ = 0;
};

/// CosineTorsion holds the powers of cos(phi) up to this one.
constexpr int highest_cosine_power = 6;

/// Returns the sum of amplitudes[n] cos(n phi) as a polynomial in cos(phi).
inline CosineTorsion cosine_series(const std::array<double, highest_cosine_power + 1>& amplitudes) {
  CosineTorsion sum{};
  // These are Chebyshev's polynomials, starting from those for n = -1 and 0.
  std::array<double, highest_cosine_power + 1> before{0, 1};
  std::array<double, highest_cosine_power + 1> present{1};
  for (const double amplitude : amplitudes) {
    for (int power = 0; power <= highest_cosine_power; ++power) {
      sum.of_power[power] += amplitude * present[power];
      before[power] = (power > 0 ? 2 * present[power - 1] : 0) - before[power];
    }
    before.swap(present);
  }
  return sum;
}

}  // namespace mdaccel
