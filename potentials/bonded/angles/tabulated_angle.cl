// angle_style table, whose intervals start at index `first` and at the angle 0.
#include "potentials/bonded/tabulated.cl"

BONDED_PARAMETERS(TabulatedAngle, "angles/tabulated_angle", 3) { accum first, count, intervals_per_radian; };

#ifdef DEVICE
DEVICE ValueAndGradient bonded_energy(const BondedParameters p, Shape* shape) {
  const ValueAndGradient theta = angle_of(cosine_at(shape, 0, 1, 2), LEAST_SINE);
  return tabulated(theta, theta.value * p.intervals_per_radian, shape->table + (int)p.first, p.count);
}
#endif
