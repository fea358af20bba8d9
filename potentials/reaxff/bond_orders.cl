// The orders of a bond, first from its length and then corrected for its atoms' overcoordination.
//   BO'   = sum over sigma, pi and double pi of exp(p_bo1 (r / r_0)^p_bo2),  Delta'_i = sum over j of BO'_ij - Val_i
//   BO    = BO' f1 f4 f5,  BO_pi = BO'_pi f1^2 f4 f5
//   f1    = ((Val_i + f2) / (Val_i + f2 + f3) + (Val_j + f2) / (Val_j + f2 + f3)) / 2
//   f2    = exp(-p_boc1 Delta'_i) + exp(-p_boc1 Delta'_j)
//   f3    = -ln((exp(-p_boc2 Delta'_i) + exp(-p_boc2 Delta'_j)) / 2) / p_boc2
//   f4    = 1 / (1 + exp(p_boc5 - p_boc3 (p_boc4 BO'^2 - Delta'boc_i))), and f5 likewise for j
#pragma once

#include "potentials/reaxff/network.cl"
#include "potentials/reaxff/switches.cl"

// Fills in a bond's raw orders, and returns their sum. As in LAMMPS, that is lowered by the least order, so that it
// starts from 0. The corrections magnify its error fifty times, so it has the digits of an accum.
DEVICE accum find_raw_orders(RawBond* raw, GLOBAL const ReaxOrder* p, const accum r_squared, const real inverse_r,
                             const accum least_order) {
  const accum log_r = log(r_squared) / 2;
  accum orders[3];
  real slopes[3];
#pragma unroll
  for (int k = 0; k < 3; ++k) {
    orders[k] = slopes[k] = 0;
    if (p->weight[k] == 0) continue;
    const accum exponent = p->scale[k] * exp(p->power[k] * (log_r - p->log_radius[k]));
    // Nothing is lost below this, even in doubles.
    if (exponent < -50) continue;
    orders[k] = p->weight[k] * exp(exponent);
    slopes[k] = (real)(orders[k] * exponent * p->power[k]) * inverse_r;
  }
  const accum order = orders[0] + orders[1] + orders[2] - least_order;
  const RawBond none = {0, 0, 0, 0, 0, 0, 0, 0};
  *raw = none;
  if (order < 0) return 0;
  raw->order = order, raw->sigma = orders[0] - least_order, raw->pi = orders[1], raw->double_pi = orders[2];
  raw->order_slope = slopes[0] + slopes[1] + slopes[2], raw->pi_slope = slopes[1], raw->double_pi_slope = slopes[2];
  return order;
}

// Holds the two factors on a raw order. The slopes are those of their logarithms, and the arrays have the center first.
typedef struct {
  real f1, f45;
  // This is 1 - f1, with all its digits.
  real f1_shortfall;
  real f1_by_delta[2], f45_by_delta[2], f45_by_order;
} Correction;

DEVICE void correct_for_overcoordination(Correction* c, const ReaxGeneral g, const real* deltas, const real* valences) {
  // Beyond this exponent f1 is 1 in all digits.
  const real steep[2] = {exp(fmin(-g.p_boc1 * deltas[0], REAL(42.0))), exp(fmin(-g.p_boc1 * deltas[1], REAL(42.0)))};
  const real f2 = steep[0] + steep[1], ratio = exp(-g.p_boc2 * fabs(deltas[0] - deltas[1]));
  const real f3 = fmin(deltas[0], deltas[1]) - log((1 + ratio) / 2) / g.p_boc2;
  const real first = 1 / (valences[0] + f2 + f3), second = 1 / (valences[1] + f2 + f3);
  c->f1_shortfall = f3 * (first + second) / 2, c->f1 = 1 - c->f1_shortfall;
  const real by_f2 = f3 * (first * first + second * second) / 2, by_f3 = by_f2 - (first + second) / 2;
#pragma unroll
  for (int end = 0; end < 2; ++end) {
    const real share_of_f3 = (deltas[end] <= deltas[1 - end] ? 1 : ratio) / (1 + ratio);
    c->f1_by_delta[end] = (by_f3 * share_of_f3 - by_f2 * g.p_boc1 * steep[end]) / c->f1;
  }
}

// `elements` and `deltas` are those of the center and of its partner.
DEVICE Correction correction_of(const real raw_order, const int* elements, const real* deltas, const ReaxGeneral g,
                                const ReaxLaunch launch, GLOBAL const real* tables) {
  GLOBAL const ReaxBond* p = bond_parameters(tables, launch, elements[0], elements[1]);
  const real valences[2] = {element_at(tables, elements[0])->valence, element_at(tables, elements[1])->valence};
  Correction c = {1, 1, 0, {0, 0}, {0, 0}, 0};
  if (p->corrects_overcoordination != 0) correct_for_overcoordination(&c, g, deltas, valences);
  if (p->corrects_1_3 == 0) return c;
#pragma unroll
  for (int end = 0; end < 2; ++end) {
    const real delta_boc = deltas[end] + (valences[end] - element_at(tables, elements[end])->valence_boc);
    const Dual f = falloff(1, p->p_boc5 - p->p_boc3 * (p->p_boc4 * raw_order * raw_order - delta_boc));
    c.f45 *= f.value;
    c.f45_by_delta[end] = p->p_boc3 * f.slope / f.value;
    c.f45_by_order -= 2 * p->p_boc4 * raw_order * c.f45_by_delta[end];
  }
  return c;
}

// LAMMPS takes an order below this for 0, and leaves its slopes as they are.
DEVICE real unless_negligible(const real order) { return order < REAL(1e-10) ? 0 : order; }
