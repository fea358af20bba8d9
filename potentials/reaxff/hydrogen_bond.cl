// The energy of a hydrogen bond X-H...Z.
//   E_hb = p_hb1 (1 - exp(-p_hb2 BO_XH)) exp(-p_hb3 (r0 / r_HZ + r_HZ / r0 - 2)) sin^4(theta_XHZ / 2)
#pragma once

#include "potentials/reaxff/network.cl"

// LAMMPS takes an atom for a donor from this order on.
#define LEAST_DONOR_ORDER REAL(0.01)

// The gradients are by the positions of the donor and of the acceptor.
typedef struct {
  real energy, by_order;
  real3 by_donor, by_acceptor;
} HydrogenBond;

// `reach` points from the hydrogen to the acceptor.
DEVICE HydrogenBond hydrogen_bond(const ReaxHydrogenBond p, const Bond donor, const real3 reach) {
  const real r = sqrt(real3_dot(reach, reach)), inverse_r = 1 / r, ratio = r / p.r0, inverse_ratio = p.r0 * inverse_r;
  const real3 direction = real3_times(inverse_r, reach);
  const real cosine = real3_dot(donor.direction, direction), half_sine_squared = (1 - cosine) / 2;
  const real weakness = exp(-p.p_hb2 * donor.order), well = p.p_hb1 * exp(-p.p_hb3 * (inverse_ratio + ratio - 2));
  const real by_cosine = -(1 - weakness) * well * half_sine_squared;
  HydrogenBond term;
  term.energy = -by_cosine * half_sine_squared;
  term.by_order = p.p_hb2 * weakness * well * half_sine_squared * half_sine_squared;
  term.by_donor = real3_times(by_cosine / donor.length, real3_plus(direction, -cosine, donor.direction));
  term.by_acceptor = real3_plus(real3_times(by_cosine * inverse_r, real3_plus(donor.direction, -cosine, direction)),
                                term.energy * p.p_hb3 * (inverse_ratio - ratio) * inverse_r, direction);
  return term;
}
