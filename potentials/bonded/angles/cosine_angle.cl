// angle_style cosine, cosine/squared, cosine/periodic and fourier, each of which is a case of
//   E = offset + linear cos(theta) + K (cos(theta) - cos(theta0))^2 + amplitude cos(n theta)
// offset, linear, K and amplitude are energies, and n is a whole number.
// For cosine/squared: Mayo, Olfason, Goddard III, J Phys Chem, 94, 8897-8909 (1990).
BONDED_PARAMETERS(CosineAngle, "angles/cosine_angle", 3) { accum offset, linear, k, cos_theta0, amplitude, n; };

#ifdef DEVICE
DEVICE ValueAndGradient bonded_energy(const BondedParameters p, Shape* shape) {
  const ValueAndGradient cosine = cosine_at(shape, 0, 1, 2);
  const accum c = cosine.value, d = c - p.cos_theta0;
  // After m rounds these are cos(m theta) and sin(m theta) / sin(theta).
  accum cos_m = 1, ratio = 0;
  for (int m = 0; m < (int)p.n; ++m) {
    const accum cos_next = c * cos_m - (1 - c * c) * ratio;
    ratio = c * ratio + cos_m, cos_m = cos_next;
  }
  return function_of(cosine, p.offset + p.linear * c + p.k * d * d + p.amplitude * cos_m,
                     p.linear + 2 * p.k * d + p.amplitude * p.n * ratio);
}
#endif
