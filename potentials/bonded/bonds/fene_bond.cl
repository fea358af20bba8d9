// bond_style fene and fene/expand, which add a repulsion to the spring of fene_spring.cl. With x = r - Delta:
//   E = -K R0^2 / 2 ln(1 - (x / R0)^2) + 4 epsilon ((sigma / x)^12 - (sigma / x)^6) + epsilon
// The terms with epsilon end at x = 2^(1/6) sigma. K is in energy/distance^2, epsilon is an energy, and R0, sigma and
// Delta are distances.
// Kremer, Grest, J Chem Phys, 92, 5057 (1990).
#include "potentials/bonded/bonds/fene_spring.cl"

BONDED_PARAMETERS(FeneBond, "bonds/fene_bond", 2) { accum k, r0, epsilon, sigma, delta; };

#ifdef DEVICE
DEVICE ValueAndGradient bonded_energy(const BondedParameters p, Shape* shape) {
  const ValueAndGradient r = length_between(shape, 1, 0), x = less(r, p.delta);
  const accum inverse = 1 / x.value, ratio = p.sigma * inverse, cube = ratio * ratio * ratio,
              excess = 2 * cube * cube - 1;
  accum energy = 0, slope = 0;
  if (excess > 0) energy = p.epsilon * excess * excess, slope = -12 * p.epsilon * excess * (excess + 1) * inverse;
  return plus(fene_spring(shape, x, r.value, p.k, p.r0, ACCUM(0.1), -3), function_of(x, energy, slope));
}
#endif
