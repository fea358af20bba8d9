// The energies of an atom that has too many bonds, and of one that has too few.
//   Delta_c = Delta_i - Delta_lp_i / (1 + p_ovun3 exp(p_ovun4 R))
//   R       = sum over j of (Delta_j - Delta_lp_j) (BO_pi + BO_pipi)
//   E_over  = W Delta_c / (Delta_c + Val) / (1 + exp(p_ovun2 Delta_c)),  W = sum over j of p_ovun1 De_sigma BO
//   E_under = -p_ovun5 (1 - exp(p_ovun6 Delta_c)) / (1 + exp(-p_ovun2 Delta_c)) / (1 + p_ovun7 exp(p_ovun8 R))
// Lone pairs count only if the center is a light element, and in R only if the partner is one too.
#pragma once

#include "potentials/reaxff/network.cl"
#include "potentials/reaxff/switches.cl"

// Returns a partner's factor in R, and its slope by the partner's sum of orders. LAMMPS gives the slope the partner's
// lone pairs even if that is a heavy element, so its forces are not quite the energy's gradient there.
DEVICE Dual resonance_factor(GLOBAL const real* tables, const Site center, const Site partner) {
  const real counts = element_at(tables, center.element)->is_light;
  return make_dual(partner.delta - counts * element_at(tables, partner.element)->is_light * partner.missing_pairs.value,
                   1 - counts * partner.missing_pairs.slope);
}

typedef struct {
  real energy, by_delta, by_weight, by_resonance;
} Coordination;

// `weight` is W, and `resonance` is R.
DEVICE Coordination coordination_energy(const ReaxGeneral g, GLOBAL const ReaxElement* element, const Site site,
                                        const real weight, const real resonance) {
  const Dual screen = falloff(g.p_ovun3, g.p_ovun4 * resonance);
  const real lost = element->is_light * site.missing_pairs.value, delta = site.delta - lost * screen.value;
  // The last term is LAMMPS's, for an atom without bonds.
  const real inverse = 1 / (site.total - lost * screen.value + REAL(1e-8));
  const Dual fade = falloff(1, element->p_ovun2 * delta);
  const real over = delta * inverse * fade.value;
  const real over_slope = inverse * (fade.value * (1 - delta * inverse) + delta * element->p_ovun2 * fade.slope);

  const Dual onset = falloff(1, -element->p_ovun2 * delta), damping = falloff(g.p_ovun7, g.p_ovun8 * resonance);
  const real growth = exp(g.p_ovun6 * delta), depth = element->p_ovun5 * (growth - 1);
  const real under_slope =
      damping.value * (element->p_ovun5 * g.p_ovun6 * growth * onset.value - depth * element->p_ovun2 * onset.slope);

  const real slope = weight * over_slope + under_slope;
  const Coordination result = {
      weight * over + depth * onset.value * damping.value,
      slope * (1 - element->is_light * site.missing_pairs.slope * screen.value), over,
      depth * onset.value * g.p_ovun8 * damping.slope - slope * lost * g.p_ovun4 * screen.slope};
  return result;
}
