// The covalent part of the bond order:
//   p_ij = (1 + zeta)^(-1/2),  zeta = sum_k w_ik g_i(cos theta_jik) exp(lambda_jik) + P_ij(N_ij^C, N_ij^H)
// Around a carbon, lambda is 0 and g blends two splines by N_ij. Around a hydrogen, P is 0.
#pragma once

#include "potentials/airebo/side.cl"
#include "potentials/airebo/splines.cl"

// Holds g exp(lambda) of one arm, and its partial derivatives.
typedef struct {
  real value, by_cosine, by_coordination;
} AngleTerm;

DEVICE AngleTerm angle_term(const Network net, const Side side, const Bond arm) {
  const real cosine = real3_dot(side.axis, arm.direction);
  GLOBAL const real* bounds = net.p->g_bounds[side.element];
  const int piece = (cosine >= bounds[0]) + (cosine >= bounds[1]) + (cosine >= bounds[2]);
  const int spline = side.element == HYDROGEN ? G_OF_HYDROGEN
                     : side.blend.value > 0   ? G_OF_OPEN_CARBON
                                              : G_OF_FULL_CARBON;
  const Dual g = angular_piece(&net.p->g[spline][piece], cosine);
  AngleTerm term = {g.value, g.slope, 0};
  if (side.element == HYDROGEN) {
    const real factor =
        exp(net.p->lambda_rate * (net.p->rho[element_of(arm)] - arm.length.value - side.rho_less_length));
    term.value *= factor, term.by_cosine *= factor;
  } else if (side.blend.slope != 0) {
    const Dual full = angular_piece(&net.p->g[G_OF_FULL_CARBON][piece], cosine);
    term.value = full.value + side.blend.value * (g.value - full.value);
    term.by_cosine = full.slope + side.blend.value * (g.slope - full.slope);
    term.by_coordination = side.blend.slope * (g.value - full.value);
  }
  return term;
}

// Returns the gradient of `by_order` times the bond order that comes through zeta from one arm. `follows_length` says
// whether lambda has the pair's own length in it.
DEVICE Pull angle_pull(const Network net, const Side side, const Bond arm, const Levers levers, const real by_order,
                       const bool follows_length) {
  const AngleTerm term = angle_term(net, side, arm);
  const real by_zeta = by_order * side.by_zeta;
  const real by_weight = term.value + (element_of(arm) == CARBON ? side.by_carbons : side.by_hydrogens);
  const real by_lambda = side.element == HYDROGEN ? net.p->lambda_rate * arm.weight.value * term.value : 0;
  return pull_of(side, arm, levers, by_zeta * (by_weight * arm.weight.slope - by_lambda),
                 follows_length ? by_zeta * by_lambda : 0, by_zeta * arm.weight.value * term.by_cosine);
}
