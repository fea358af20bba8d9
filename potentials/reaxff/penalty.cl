// The penalty for two double bonds on one atom, as in allene.
//   E_pen = p_pen1 f9(Delta_j) exp(-p_pen2 (BO_ij - 2)^2) exp(-p_pen2 (BO_jk - 2)^2)
//   f9    = (2 + exp(-p_pen3 Delta)) / (1 + exp(-p_pen3 Delta) + exp(p_pen4 Delta))
#pragma once

#include "potentials/reaxff/valence_angle.cl"

// Adds the penalty's slopes to those of `sum`, and returns its energy.
DEVICE real add_penalty(AngleTerm* sum, const ReaxGeneral g, const ReaxAngle p, const Site site, const real* orders) {
  if (p.p_pen1 == 0) return 0;
  const Dual f9 = double_step(-g.p_pen3, g.p_pen4, site.delta);
  const Dual first = bell(g.p_pen2, orders[0] - 2), second = bell(g.p_pen2, orders[1] - 2);
  const real scale = p.p_pen1 * first.value * second.value, energy = scale * f9.value;
  sum->by_delta += scale * f9.slope;
  sum->by_orders[0] += energy * first.slope, sum->by_orders[1] += energy * second.slope;
  return energy;
}
