// The energy of a twist omega about the bond j-k of a chain i-j-k-l.
//   E_tors = f10 sin theta_ijk sin theta_jkl (V1 (1 + cos omega) + V2 B (1 - cos 2 omega) + V3 (1 + cos 3 omega)) / 2
//   f10    = product over the three bonds of (1 - exp(-p_tor2 BO))
//   B      = exp(p_tor1 (2 - BO_pi_jk - f11)^2)
//   f11    = (2 + exp(-p_tor3 D)) / (1 + exp(-p_tor3 D) + exp(p_tor4 D)),  D = Delta_j + Delta_k
// The Deltas go by the valences for angles.
#pragma once

#include "potentials/reaxff/valence_angle.cl"

// Holds an energy of a chain, and its slopes. `sines` is the product of the two angles' sines, and the cosine is
// omega's. `by_pi` is also the slope by f11.
typedef struct {
  real energy, by_orders[3], by_pi, by_sines, by_cosine_per_sines;
} TorsionTerm;

// `orders` are those of i-j, j-k and k-l, less the cutoff for angles. `lack` is 2 - BO_pi_jk - f11.
DEVICE TorsionTerm torsion_energy(const ReaxGeneral g, const ReaxTorsion p, const real* orders, const real lack,
                                  const real sines, const real cosine) {
  real decays[3];
#pragma unroll
  for (int k = 0; k < 3; ++k) decays[k] = exp(-g.p_tor2 * orders[k]);
  const real f10 = (1 - decays[0]) * (1 - decays[1]) * (1 - decays[2]), square = cosine * cosine;
  const real twofold = p.V2 * exp(p.p_tor1 * lack * lack);
  const real barrier = (p.V1 * (1 + cosine) + p.V3 * (1 + cosine * (4 * square - 3))) / 2 + twofold * (1 - square);
  TorsionTerm term;
  term.energy = f10 * sines * barrier;
#pragma unroll
  for (int k = 0; k < 3; ++k)
    term.by_orders[k] = sines * barrier * g.p_tor2 * decays[k] * (1 - decays[(k + 1) % 3]) * (1 - decays[(k + 2) % 3]);
  term.by_pi = -2 * p.p_tor1 * lack * twofold * (1 - square) * f10 * sines;
  term.by_sines = f10 * barrier;
  term.by_cosine_per_sines = f10 * ((p.V1 + p.V3 * (12 * square - 3)) / 2 - 2 * twofold * cosine);
  return term;
}
