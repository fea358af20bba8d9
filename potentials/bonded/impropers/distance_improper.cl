// improper_style distance, in the height d of the first atom over the plane of the other three:
//   E = K2 d^2 + K4 d^4
// Kn is in energy/distance^n.
BONDED_PARAMETERS(DistanceImproper, "impropers/distance_improper", 4) { accum k2, k4; };

#ifdef DEVICE
DEVICE ValueAndGradient bonded_energy(const BondedParameters p, Shape* shape) {
  return quartic(times(sine_over_plane(shape, 1, 2, 3, 0), length_between(shape, 1, 0)), p.k2, 0, p.k4);
}
#endif
