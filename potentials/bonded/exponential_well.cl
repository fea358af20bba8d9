// The well of angle_style and dihedral_style cosine/shift/exp, in u = (1 + cos(x - x0)) / 2:
//   E = -U_min (exp(a u) - 1) / (exp(a) - 1)
// U_min is its depth, and a sets its stiffness. For the smallest a, LAMMPS takes the terms up to the first order in a.
#pragma once

#ifdef DEVICE
// Holds the energy, and its slope with respect to cos(x - x0).
typedef struct {
  accum energy, slope;
} Well;

DEVICE Well exponential_well(const accum cosine, const accum depth, const accum a, const bool is_expanded) {
  const accum u = (1 + cosine) / 2;
  Well well = {-depth * u * (1 + a * (u - 1) / 2), -depth * (2 + a * cosine) / 4};
  if (!is_expanded) {
    const accum scale = -depth / expm1(a), rise = expm1(a * u);
    well.energy = scale * rise, well.slope = scale * a * (rise + 1) / 2;
  }
  return well;
}
#endif
