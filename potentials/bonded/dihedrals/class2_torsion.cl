// dihedral_style class2, the dihedral of COMPASS, for atoms i, j, k, l:
//   E = offset + S0(phi) + (r_ij - r1) S1(phi) + (r_jk - r2) S2(phi) + (r_kl - r3) S3(phi)
//       + (theta_ijk - theta1) S4(phi) + (theta_jkl - theta2) S5(phi)
//       + M (theta_ijk - theta1) (theta_jkl - theta2) cos(phi) + N (r_ij - r1) (r_kl - r3)
// S0 to S5 are Fourier series of three harmonics, which follow each other in the table from index `first`. S0 and
// offset are energies, S1 to S3 are in energy/distance, S4 and S5 in energy/radian, M in energy/radian^2 and N in
// energy/distance^2. The angle-angle-torsion term (M) and the bond-bond-13 term (N) have their own reference values.
// Sun, J Phys Chem B, 102, 7338-7364 (1998).
BONDED_PARAMETERS(Class2Torsion, "dihedrals/class2_torsion", 4) {
  accum offset, first, r0[3], theta0[2], M, aat_theta0[2], N, bb13_r0[2];
};

#ifdef DEVICE
DEVICE ValueAndGradient bonded_energy(const BondedParameters p, Shape* shape) {
  const Torsion torsion = torsion_of(shape);
  const ValueAndGradient bonds[3] = {length_between(shape, 0, 1), length_between(shape, 1, 2),
                                     length_between(shape, 2, 3)};
  const ValueAndGradient angles[2] = {angle_of(cosine_at(shape, 0, 1, 2), ACCUM(1e-7)),
                                      angle_of(cosine_at(shape, 1, 2, 3), ACCUM(1e-7))};
  ValueAndGradient energy = less(fourier_series(shape, torsion, (int)p.first, 3), -p.offset);
#pragma unroll
  for (int k = 0; k < 5; ++k) {
    const ValueAndGradient strain =
        k < 3 ? less(bonds[k % 3], p.r0[k % 3]) : less(angles[k % 3 % 2], p.theta0[k % 3 % 2]);
    energy = plus(energy, times(strain, fourier_series(shape, torsion, (int)p.first + 6 * (k + 1), 3)));
  }
  const ValueAndGradient bends = times(less(angles[0], p.aat_theta0[0]), less(angles[1], p.aat_theta0[1]));
  energy = plus(energy, times(multiple(p.M, bends), function_of(torsion.angle, torsion.cosine, -torsion.sine)));
  return plus(energy, times(multiple(p.N, less(bonds[0], p.bb13_r0[0])), less(bonds[2], p.bb13_r0[1])));
}
#endif
