// angle_style class2, the angle of COMPASS, for atoms i, j, k and d = theta - theta0:
//   E = K2 d^2 + K3 d^3 + K4 d^4 + M (r_ij - r1) (r_jk - r2) + N1 (r_ij - r1) d + N2 (r_jk - r2) d
// theta0 is in radians, Kn in energy/radian^n, M in energy/distance^2 and N in energy/(distance radian). The bond-bond
// and the bond-angle term each have their own distances r1 and r2.
// Sun, J Phys Chem B, 102, 7338-7364 (1998).
BONDED_PARAMETERS(Class2Angle, "angles/class2_angle", 3) {
  accum theta0, k2, k3, k4, M, bond_bond_r0[2], N[2], bond_angle_r0[2];
};

#ifdef DEVICE
DEVICE ValueAndGradient bonded_energy(const BondedParameters p, Shape* shape) {
  const ValueAndGradient bend = less(angle_of(cosine_at(shape, 0, 1, 2), LEAST_SINE), p.theta0);
  const ValueAndGradient first = length_between(shape, 1, 0), second = length_between(shape, 1, 2);
  const ValueAndGradient stretches =
      times(multiple(p.M, less(first, p.bond_bond_r0[0])), less(second, p.bond_bond_r0[1]));
  const ValueAndGradient coupling =
      plus(multiple(p.N[0], less(first, p.bond_angle_r0[0])), multiple(p.N[1], less(second, p.bond_angle_r0[1])));
  return plus(quartic(bend, p.k2, p.k3, p.k4), plus(stretches, times(coupling, bend)));
}
#endif
