// angle_style gaussian, the potential of gaussian_mixture.cl in radians. Its peaks start at index `first`.
#include "potentials/bonded/gaussian_mixture.cl"

BONDED_PARAMETERS(GaussianAngle, "angles/gaussian_angle", 3) { accum kT, first, count; };

#ifdef DEVICE
DEVICE ValueAndGradient bonded_energy(const BondedParameters p, Shape* shape) {
  const ValueAndGradient theta = angle_of(cosine_at(shape, 0, 1, 2), LEAST_SINE);
  return gaussian_mixture(theta, p.kT, shape->table + (int)p.first, (int)p.count);
}
#endif
