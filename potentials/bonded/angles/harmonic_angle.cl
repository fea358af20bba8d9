// angle_style harmonic and spica, and charmm with its Urey-Bradley spring over the distance r between the two ends:
//   E = K (theta - theta0)^2 + K_ub (r - r_ub)^2
// theta0 is in radians, K in energy/radian^2, K_ub in energy/distance^2, and r_ub is a distance.
// For charmm: MacKerell et al, J Phys Chem, 102, 3586 (1998).
BONDED_PARAMETERS(HarmonicAngle, "angles/harmonic_angle", 3) { accum k, theta0, k_ub, r_ub; };

#ifdef DEVICE
DEVICE ValueAndGradient bonded_energy(const BondedParameters p, Shape* shape) {
  const ValueAndGradient bend = harmonic(less(angle_of(cosine_at(shape, 0, 1, 2), LEAST_SINE), p.theta0), p.k);
  return p.k_ub == 0 ? bend : plus(bend, harmonic(less(length_between(shape, 0, 2), p.r_ub), p.k_ub));
}
#endif
