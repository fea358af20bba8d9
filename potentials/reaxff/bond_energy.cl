// The energy of a bond, and what a triple bond at the end of a chain gains, as in carbon monoxide.
//   E_bond = -De_sigma BO_sigma exp(p_be1 (1 - BO_sigma^p_be2)) - De_pi BO_pi - De_pipi BO_pipi
//   E_trip = p_trip1 exp(-p_trip2 (BO - 2.5)^2) (exp(-p_trip4 (total_i - BO)) + exp(-p_trip4 (total_j - BO)))
//            / (1 + 25 exp(p_trip3 (Delta_i + Delta_j))),  for BO of 1 or more
#pragma once

#include "potentials/reaxff/network.cl"
#include "potentials/reaxff/switches.cl"

// The slopes take the whole order and its pi parts as independent. `by_deltas` has the center first.
typedef struct {
  real energy, by_order, by_pi, by_double_pi, by_deltas[2];
} BondEnergy;

DEVICE BondEnergy bond_energy(const ReaxGeneral g, GLOBAL const ReaxBond* p, const Bond bond, const real sigma,
                              const Site center, const Site partner) {
  const real power = sigma > 0 ? exp(p->p_be2 * log(sigma)) : 0, strength = -p->De_sigma * exp(p->p_be1 * (1 - power));
  const real by_sigma = strength * (1 - p->p_be1 * p->p_be2 * power);
  BondEnergy e = {strength * sigma - p->De_pi * bond.pi - p->De_double_pi * bond.double_pi,
                  by_sigma,
                  -by_sigma - p->De_pi,
                  -by_sigma - p->De_double_pi,
                  {0, 0}};
  if (p->is_stabilized == 0 || bond.order < 1) return e;

  const Dual peak = bell(g.p_trip2, bond.order - REAL(2.5));
  const Dual room = falloff(25, g.p_trip3 * (center.delta + partner.delta));
  const real ends[2] = {exp(-g.p_trip4 * (center.total - bond.order)), exp(-g.p_trip4 * (partner.total - bond.order))};
  const real scale = g.p_trip1 * peak.value, gain = scale * room.value * (ends[0] + ends[1]);
  e.energy += gain;
  e.by_order += gain * (g.p_trip4 + peak.slope);
#pragma unroll
  for (int end = 0; end < 2; ++end)
    e.by_deltas[end] = scale * (g.p_trip3 * room.slope * (ends[0] + ends[1]) - g.p_trip4 * room.value * ends[end]);
  return e;
}
