// The energy of an angle i-j-k, whose rest value follows from the pi bonds and lone pairs of its center j.
//   E_val   = f7(BO_ij) f7(BO_jk) f8(Delta_j) p_val1 (1 - exp(-p_val2 (theta_0 - theta)^2))
//   f7      = 1 - exp(-p_val3 BO^p_val4)
//   f8      = p_val5 - (p_val5 - 1) (2 + exp(p_val6 Delta)) / (1 + exp(p_val6 Delta) + exp(-p_val7 Delta))
//   theta_0 = pi - theta_00 (1 - exp(-p_val10 (2 - SBO2)))
//   SBO     = sum of (BO_pi + BO_pipi) + (1 - exp(-sum of BO^8)) (-Delta - p_val8 n_lp)
// Delta goes by the valence for angles. A negative p_val1 drops the 1 in E_val.
#pragma once

#include "potentials/reaxff/lone_pairs.cl"

// Holds one of the three energies of an angle, and its slopes. The arrays go by the two arms.
typedef struct {
  real energy, by_orders[2], by_end_deltas[2], by_delta, by_theta, by_sbo;
} AngleTerm;

// Holds exp(-p_val10 (2 - SBO2)) as a function of SBO, and the slopes of SBO itself.
typedef struct {
  Dual opening;
  real by_delta, by_eighth_powers;
} Hybridization;

DEVICE real delta_for_angles(GLOBAL const ReaxElement* element, const Site site) {
  return site.delta + (element->valence - element->valence_angle);
}

DEVICE Hybridization hybridization_of(const ReaxGeneral g, GLOBAL const ReaxElement* element, const Site site,
                                      const real pi_orders, const real eighth_powers) {
  const real lone_weight = unpaired_part(element, site.total) < 0 ? g.p_val8 : 0, weakness = exp(-eighth_powers);
  const real room =
      -delta_for_angles(element, site) - lone_weight * (most_lone_pairs(element) - site.missing_pairs.value);
  const real sbo = pi_orders + (1 - weakness) * room;
  // SBO2 rises from 0 to 2, as a power of the distance to the nearer end.
  const real gap = sbo <= 1 ? sbo : 2 - sbo, rise = gap > 0 ? exp(g.p_val9 * log(gap)) : 0;
  const real opening = exp(-g.p_val10 * (sbo <= 1 ? 2 - rise : rise));
  const Hybridization h = {{opening, gap > 0 ? opening * g.p_val10 * g.p_val9 * rise / gap : 0},
                           (1 - weakness) * (lone_weight * site.missing_pairs.slope - 1),
                           weakness * room};
  return h;
}

// Returns f7 of an order that is above 0.
DEVICE Dual angle_onset(const real p_val3, const real p_val4, const real order) {
  const real exponent = p_val3 * exp(p_val4 * log(order)), decay = exp(-exponent);
  return make_dual(1 - decay, p_val4 * exponent / order * decay);
}

// `orders` are those of the arms, less the cutoff for angles.
DEVICE AngleTerm valence_energy(const ReaxGeneral g, const ReaxAngle p, GLOBAL const ReaxElement* element,
                                const Site site, const Hybridization h, const real* orders, const real theta) {
  // LAMMPS's pi has nine digits.
  const real radians = REAL(3.14159265) / 180, off = radians * (180 - p.theta_00 * (1 - h.opening.value)) - theta;
  const Dual first = angle_onset(element->p_val3, p.p_val4, orders[0]);
  const Dual second = angle_onset(element->p_val3, p.p_val4, orders[1]);
  const Dual step = double_step(g.p_val6, -p.p_val7, delta_for_angles(element, site)), well = bell(p.p_val2, off);
  const real f8 = element->p_val5 - (element->p_val5 - 1) * step.value, onsets = first.value * second.value;
  const real strain = p.p_val1 * ((p.p_val1 >= 0 ? 1 : 0) - well.value);
  const real by_theta = onsets * f8 * p.p_val1 * well.value * well.slope;
  const AngleTerm term = {onsets * f8 * strain,
                          {first.slope * second.value * f8 * strain, first.value * second.slope * f8 * strain},
                          {0, 0},
                          onsets * (1 - element->p_val5) * step.slope * strain,
                          by_theta,
                          -by_theta * radians * p.theta_00 * h.opening.slope};
  return term;
}
