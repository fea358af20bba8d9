// bond_style fene, the finite extensible nonlinear elastic bond:
//   E = -K R0^2 / 2 ln(1 - (r / R0)^2) + 4 epsilon ((sigma / r)^12 - (sigma / r)^6) + epsilon
// The terms with epsilon end at r = 2^(1/6) sigma. K is in energy/distance^2, epsilon is an energy, and R0 and sigma
// are distances. As in LAMMPS, a bond near R0 or past it is held by a finite force and warned of, and one of twice R0
// is an error.
// Kremer, Grest, J Chem Phys, 92, 5057 (1990).
BONDED_PARAMETERS(FeneBond, "fene_bond", 2) { accum k, r0, epsilon, sigma; };

#ifdef DEVICE
DEVICE ValueAndGradient bonded_energy(const BondedParameters p, Shape* shape) {
  const ValueAndGradient r = length_between(shape, 1, 0);
  const accum stretch = r.value / p.r0, least_slack = ACCUM(0.1);
  accum slack = 1 - stretch * stretch;
  if (slack < least_slack) {
    warn_of_bond(shape, WARNING_LONG_BOND, r.value);
    if (stretch >= 2) raise_fault(shape->faults, FAULT_BROKEN_BOND, r.value);
    slack = least_slack;
  }
  accum energy = -p.k * p.r0 * p.r0 / 2 * log(slack), slope = p.k * r.value / slack;
  const accum inverse = 1 / r.value, ratio = p.sigma * inverse, cube = ratio * ratio * ratio,
              excess = 2 * cube * cube - 1;
  if (excess > 0) energy += p.epsilon * excess * excess, slope -= 12 * p.epsilon * excess * (excess + 1) * inverse;
  return function_of(r, energy, slope);
}
#endif
