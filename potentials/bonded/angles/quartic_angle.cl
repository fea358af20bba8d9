// angle_style quartic, in d = theta - theta0:
//   E = K2 d^2 + K3 d^3 + K4 d^4
// theta0 is in radians, and Kn in energy/radian^n.
BONDED_PARAMETERS(QuarticAngle, "angles/quartic_angle", 3) { accum theta0, k2, k3, k4; };

#ifdef DEVICE
DEVICE ValueAndGradient bonded_energy(const BondedParameters p, Shape* shape) {
  return quartic(less(angle_of(cosine_at(shape, 0, 1, 2), LEAST_SINE), p.theta0), p.k2, p.k3, p.k4);
}
#endif
