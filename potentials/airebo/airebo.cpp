#include "potentials/airebo/airebo.h"

#include <algorithm>
#include <cmath>

namespace mdaccel {

namespace {

// A range without width, as studies of fracture use, is a step.
template <typename Switch>
void store_range(const Airebo::Range& range, double unit, Switch& to) {
  constexpr double steepest = 1e30;
  to.start = range.start / unit;
  to.inverse_width = range.end != range.start ? unit / (range.end - range.start) : steepest;
}

// The powers of the cosine cancel to a hundredth, so each piece is expanded anew, as near as it gets to the
// tetrahedral angle.
template <typename Piece>
void store_piece(const Airebo::AngularSpline& g, std::size_t index, Piece& to) {
  to.center = std::clamp(-1.0 / 3, g.bounds[index], g.bounds[index + 1]);
  std::array<double, G_COEFFICIENTS> powers = g.pieces[index];
  for (int done = 0; done < G_COEFFICIENTS; ++done) {
    for (int k = G_COEFFICIENTS - 2; k >= done; --k) powers[k] += to.center * powers[k + 1];
    to.coefficients[done] = powers[done];
  }
}

template <typename Bond>
void store_bond(const Airebo::OfPair& pair, double unit, Bond& to) {
  to.start_of_switch = pair.weight.start / unit;
  to.A = pair.A;
  to.Q = pair.Q / unit;
  to.alpha = pair.alpha * unit;
  for (int n = 0; n < 3; ++n) {
    to.B[n] = pair.B[n];
    to.beta[n] = pair.beta[n] * unit;
  }
}

}  // namespace

const char* AireboPotential::formula() const {
  if (!has_dispersion()) return "potentials/pair/no_dispersion.cl";
  return airebo_.well == Airebo::Well::morse ? "potentials/airebo/morse.cl" : "potentials/airebo/lennard_jones.cl";
}

int AireboPotential::elements_of(int center, int neighbor) const {
  const int first = airebo_.element_of_type[center];
  const int second = airebo_.element_of_type[neighbor];
  return first == NO_ELEMENT || second == NO_ELEMENT ? NO_ELEMENT : first + second;
}

double AireboPotential::cutoff(int center, int neighbor) const {
  const int elements = elements_of(center, neighbor);
  if (elements == NO_ELEMENT) return 0;
  const Airebo::OfPair& pair = airebo_.pairs[elements];
  return has_dispersion() ? sigmas_to_cutoff() * pair.sigma : pair.weight.end;
}

double AireboPotential::switched_reach(int elements) const {
  const Airebo::OfPair& pair = airebo_.pairs[elements];
  return std::min(pair.distance.end, sigmas_to_cutoff() * pair.sigma);
}

double AireboPotential::energy_scale() const {
  const Airebo::OfPair& pair = airebo_.pairs[CARBON + CARBON];
  double sum = 0;
  for (int n = 0; n < 3; ++n) sum += std::abs(pair.B[n]) * std::exp(-pair.beta[n] * pair.weight.start);
  return sum;
}

template <typename Parameters>
void AireboPotential::store_dispersion(int elements, const NumberFormat& format, Parameters& p) const {
  const Airebo::OfPair& pair = airebo_.pairs[elements];
  p.cutoff_squared = format.squared(sigmas_to_cutoff() * pair.sigma);
  p.inverse_sigma_squared = 1 / format.squared(pair.sigma);
  p.epsilon = pair.epsilon;
  store_range(pair.distance, pair.sigma, p.inner);
  // A taper that starts beyond its end never sets in.
  if (airebo_.taper.start < airebo_.taper.end) store_range(airebo_.taper, 1, p.taper);
  if (airebo_.well != Airebo::Well::morse) return;
  p.alpha = pair.morse_alpha * pair.sigma;
  p.minimum = pair.morse_minimum / pair.sigma;
}

// No list holds a pair with a type that has no element, so any numbers serve for that.
KernelParams AireboPotential::pair_parameters(int center, int neighbor, const NumberFormat& format) const {
  if (!has_dispersion()) return format.reals({0});
  return format.params<DispersionParameters>(
      [&](auto& p) { store_dispersion(std::max(elements_of(center, neighbor), 0), format, p); });
}

KernelParams AireboPotential::parameters(const NumberFormat& format) const {
  const double unit = format.length_unit;
  return format.params<AireboParameters>([&](auto& p) {
    for (int elements = 0; elements < ELEMENT_PAIRS; ++elements) {
      const Airebo::OfPair& pair = airebo_.pairs[elements];
      auto& to = p.pairs[elements];
      if (has_dispersion()) store_dispersion(elements, format, p.wells[elements]);
      store_bond(pair, unit, p.bonds[elements]);
      store_range(pair.weight, unit, to.weight);
      store_range(pair.dihedral_weight, unit, to.dihedral_weight);
      store_range(pair.bond_order, 1, to.bond_order);
      to.bond_cutoff_squared = format.squared(pair.weight.end);
      to.inner_squared = format.squared(pair.distance.start);
      to.outer_squared = format.squared(switched_reach(elements));
      to.torsion = pair.torsion;
    }
    for (int spline = 0; spline < G_SPLINE_COUNT; ++spline) {
      const Airebo::AngularSpline& g = airebo_.g[spline];
      auto& bounds = p.g_bounds[spline == G_OF_HYDROGEN ? HYDROGEN : CARBON];
      constexpr double beyond_any_cosine = 2;
      std::fill_n(bounds, G_PIECES - 1, beyond_any_cosine);
      std::copy(g.bounds.begin() + 1, g.bounds.end() - 1, bounds);
      for (std::size_t index = 0; index < g.pieces.size(); ++index) store_piece(g, index, p.g[spline][index]);
    }
    store_range(airebo_.blend, 1, p.blend);
    store_range(airebo_.conjugated, 1, p.conjugated);
    store_range({1 + airebo_.straight.start, 1 + airebo_.straight.end}, 1, p.straight);
    p.lambda_rate = airebo_.lambda_rate * unit;
    for (const int element : {CARBON, HYDROGEN}) p.rho[element] = airebo_.rho[element] / unit;
  });
}

}  // namespace mdaccel
