// bond_style nonlinear, a spring that cannot stretch or shrink by more than lambda:
//   E = epsilon (r - r0)^2 / (lambda^2 - (r - r0)^2)
// epsilon is an energy, and r0 and lambda are distances.
// Rector, Van Swol, Henderson, Molecular Physics, 82, 1009 (1994).
BONDED_PARAMETERS(NonlinearBond, "bonds/nonlinear_bond", 2) { accum epsilon, r0, lambda; };

#ifdef DEVICE
DEVICE ValueAndGradient bonded_energy(const BondedParameters p, Shape* shape) {
  const ValueAndGradient x = less(length_between(shape, 1, 0), p.r0);
  const accum u = x.value / p.lambda, by_room = 1 / (1 - u * u);
  return function_of(x, p.epsilon * u * u * by_room, 2 * p.epsilon * u * by_room * by_room / p.lambda);
}
#endif
