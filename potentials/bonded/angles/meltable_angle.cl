// angle_style mwlc, the meltable wormlike chain, whose joints are either whole or molten. With b = 1 + cos(theta):
//   E = -k_B T ln((exp(-k1 b / k_B T) + exp(-(k2 b + mu) / k_B T)) / (1 + exp(-mu / k_B T)))
// k1, k2 and mu are energies.
// Farrell, Dobnikar, Podgornik, Curk, Phys Rev Lett, 133, 148101 (2024).
BONDED_PARAMETERS(MeltableAngle, "angles/meltable_angle", 3) { accum k1, k2, mu, kT; };

#ifdef DEVICE
// Returns the free energy of two states with these energies, in a form that cannot overflow.
DEVICE accum free_energy(const accum first, const accum second, const accum kT) {
  return fmin(first, second) - kT * log1p(exp(-fabs(first - second) / kT));
}

DEVICE ValueAndGradient bonded_energy(const BondedParameters p, Shape* shape) {
  const ValueAndGradient bend = less(cosine_at(shape, 0, 1, 2), -1);
  const accum whole = p.k1 * bend.value, both = free_energy(whole, p.k2 * bend.value + p.mu, p.kT);
  const accum whole_share = exp((both - whole) / p.kT);
  return function_of(bend, both - free_energy(0, p.mu, p.kT), p.k2 + (p.k1 - p.k2) * whole_share);
}
#endif
