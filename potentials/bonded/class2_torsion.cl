// COMPASS's torsion. The table holds six series of three terms from `first`: the torsion's own, and those that multiply
// the stretches of the three bonds and the two bends.
BONDED_PARAMETERS(Class2Torsion, "class2_torsion", 4) {
  accum offset, first, r0[3], theta0[2], bend_bend, bend_bend_theta0[2], end_end, end_end_r0[2];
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
  const ValueAndGradient bends = times(less(angles[0], p.bend_bend_theta0[0]), less(angles[1], p.bend_bend_theta0[1]));
  energy = plus(energy, times(multiple(p.bend_bend, bends), function_of(torsion.angle, torsion.cosine, -torsion.sine)));
  return plus(energy, times(multiple(p.end_end, less(bonds[0], p.end_end_r0[0])), less(bonds[2], p.end_end_r0[1])));
}
#endif
