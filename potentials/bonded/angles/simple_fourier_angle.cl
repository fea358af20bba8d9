// angle_style fourier/simple:
//   E = K (1 + c cos(n theta))
// K is an energy. For the force, LAMMPS expands sin(n theta) / sin(theta) about 0 or 180 degrees, whichever is nearer.
// That is exact for n of 0, 1 and 2 only.
BONDED_PARAMETERS(SimpleFourierAngle, "angles/simple_fourier_angle", 3) { accum k, c, n; };

#ifdef DEVICE
DEVICE ValueAndGradient bonded_energy(const BondedParameters p, Shape* shape) {
  const ValueAndGradient cosine = cosine_at(shape, 0, 1, 2);
  const bool turns_over = cosine.value < 0 && p.n == 2 * floor(p.n / 2);
  const accum ratio = (turns_over ? -p.n : p.n) * (1 + (1 - p.n * p.n) * (1 - fabs(cosine.value)) / 3);
  return function_of(cosine, p.k * (1 + p.c * cospi(p.n * acos(cosine.value) / HALF_TURN)), p.k * p.c * p.n * ratio);
}
#endif
