// E = offset + linear cos(theta) + k (cos(theta) - cosine0)^2 + amplitude cos(n theta)
BONDED_PARAMETERS(CosineAngle, "cosine_angle", 3) { accum offset, linear, k, cosine0, amplitude, n; };

#ifdef DEVICE
DEVICE ValueAndGradient bonded_energy(const BondedParameters p, Shape* shape) {
  const ValueAndGradient cosine = cosine_at(shape, 0, 1, 2);
  const accum c = cosine.value, d = c - p.cosine0;
  // cos(m theta), and sin(m theta) / sin(theta).
  accum wave = 1, ratio = 0;
  for (int m = 0; m < (int)p.n; ++m) {
    const accum turned = c * wave - (1 - c * c) * ratio;
    ratio = c * ratio + wave, wave = turned;
  }
  return function_of(cosine, p.offset + p.linear * c + p.k * d * d + p.amplitude * wave,
                     p.linear + 2 * p.k * d + p.amplitude * p.n * ratio);
}
#endif
