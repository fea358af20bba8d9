// Bicubic Hermite interpolation of an energy E(phi, psi) on a grid of two dihedral angles. Each node of the grid has
// four numbers in the table: E, dE/dphi, dE/dpsi and d2E/dphi dpsi. From node to node, psi runs fastest.
#pragma once

#ifdef DEVICE
// Holds the weights that the two nodes around an angle have, and the weights' derivatives by the angle in radians. In
// both, the first index is the node, and the second is 0 for its value and 1 for its slope.
typedef struct {
  int node[2];
  accum weight[2][2], slope[2][2];
} Hermite;

// Returns the weights at the fraction `t` of the way between two nodes. They lie `width` apart in the unit of angle
// that the table's derivatives have, and a radian is `per_radian` of that unit.
DEVICE Hermite hermite_between(const int below, const int above, const accum t, const accum width,
                               const accum per_radian) {
  const accum s = 1 - t, rate = per_radian / width;
  const Hermite h = {
      {below, above},
      {{s * s * (1 + 2 * t), t * s * s * width}, {t * t * (1 + 2 * s), -t * t * s * width}},
      {{-6 * t * s * rate, s * (1 - 3 * t) * per_radian}, {6 * t * s * rate, t * (1 - 3 * s) * per_radian}}};
  return h;
}

// Returns the energy at two angles whose weights are `u` and `v`. The grid has `columns` nodes along psi.
DEVICE ValueAndGradient bicubic_patch(GLOBAL const accum* grid, const int columns, const ValueAndGradient phi,
                                      const Hermite u, const ValueAndGradient psi, const Hermite v) {
  accum energy = 0, by_phi = 0, by_psi = 0;
#pragma unroll
  for (int k = 0; k < 16; ++k) {
    const int a = k >> 3, b = k >> 2 & 1, of_phi = k & 1, of_psi = k >> 1 & 1;
    const accum datum = grid[4 * (u.node[a] * columns + v.node[b]) + (k & 3)];
    energy += datum * u.weight[a][of_phi] * v.weight[b][of_psi];
    by_phi += datum * u.slope[a][of_phi] * v.weight[b][of_psi];
    by_psi += datum * u.weight[a][of_phi] * v.slope[b][of_psi];
  }
  return plus(function_of(phi, energy, by_phi), function_of(psi, 0, by_psi));
}
#endif
