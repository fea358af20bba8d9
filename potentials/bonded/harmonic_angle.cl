// E = k (theta - theta0)^2, and Urey and Bradley's spring between the ends.
BONDED_PARAMETERS(HarmonicAngle, "harmonic_angle", 3) { accum k, theta0, spring, spring_length; };

#ifdef DEVICE
DEVICE ValueAndGradient bonded_energy(const BondedParameters p, Shape* shape) {
  const ValueAndGradient bend = harmonic(less(angle_of(cosine_at(shape, 0, 1, 2), LEAST_SINE), p.theta0), p.k);
  return p.spring == 0 ? bend : plus(bend, harmonic(less(length_between(shape, 0, 2), p.spring_length), p.spring));
}
#endif
