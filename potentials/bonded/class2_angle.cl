// COMPASS's angle: a quartic, the product of the two bonds' stretches, and that of each stretch with the bend.
BONDED_PARAMETERS(Class2Angle, "class2_angle", 3) {
  accum theta0, k2, k3, k4, bond_bond, bond_bond_r0[2], bond_angle[2], bond_angle_r0[2];
};

#ifdef DEVICE
DEVICE ValueAndGradient bonded_energy(const BondedParameters p, Shape* shape) {
  const ValueAndGradient bend = less(angle_of(cosine_at(shape, 0, 1, 2), LEAST_SINE), p.theta0);
  const ValueAndGradient first = length_between(shape, 1, 0), second = length_between(shape, 1, 2);
  const ValueAndGradient stretches =
      times(multiple(p.bond_bond, less(first, p.bond_bond_r0[0])), less(second, p.bond_bond_r0[1]));
  const ValueAndGradient coupling = plus(multiple(p.bond_angle[0], less(first, p.bond_angle_r0[0])),
                                         multiple(p.bond_angle[1], less(second, p.bond_angle_r0[1])));
  return plus(quartic(bend, p.k2, p.k3, p.k4), plus(stretches, times(coupling, bend)));
}
#endif
