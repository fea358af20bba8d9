// bond_style fene/nm, which adds a repulsion with free exponents to the spring of fene_spring.cl:
//   E = -K R0^2 / 2 ln(1 - (r / R0)^2) + E0 / (n - m) (m (sigma / r)^n - n (sigma / r)^m)
// The term with E0 ends at r = sigma. K is in energy/distance^2, E0 is an energy, and R0 and sigma are distances.
#include "potentials/bonded/bonds/fene_spring.cl"

BONDED_PARAMETERS(FeneNmBond, "bonds/fene_nm_bond", 2) { accum k, r0, e0, sigma, n, m; };

#ifdef DEVICE
DEVICE ValueAndGradient bonded_energy(const BondedParameters p, Shape* shape) {
  const ValueAndGradient r = length_between(shape, 1, 0);
  const ValueAndGradient spring = fene_spring(shape, r, r.value, p.k, p.r0, ACCUM(0.02), ACCUM(-0.21));
  if (r.value >= p.sigma) return spring;
  const accum scale = p.e0 / (p.n - p.m), steep = pow(p.sigma / r.value, p.n), gentle = pow(p.sigma / r.value, p.m);
  return plus(spring,
              function_of(r, scale * (p.m * steep - p.n * gentle), scale * p.n * p.m * (gentle - steep) / r.value));
}
#endif
