// The bond order of two atoms, bonded or not, and the forces of an energy that depends on it:
//   b_ij = (p_ij + p_ji) / 2 + pi^rc_ij + pi^dh_ij
// Brenner, Shenderova, Harrison, Stuart, Ni and Sinnott, J Physics: Condensed Matter, 14, 783-802 (2002).
#pragma once

#include "potentials/airebo/conjugation.cl"
#include "potentials/airebo/dihedrals.cl"
#include "potentials/airebo/sigma_pi.cl"

// Describes a pair of packed atoms.
typedef struct {
  int first, second;
  // This unit vector points from the first to the second.
  real3 direction;
  real length, weight;
  // For a bond, lambda has the pair's length in it. For the b* of the dispersion it has this one.
  bool is_bond;
  real length_in_lambda;
} Couple;

typedef struct {
  accum value;
  Side first, second;
  // T is 0 if it is negligible.
  real T, by_conjugation;
} BondOrder;

// Returns the side of the couple's first atom or, with `sense` -1, of its second, and adds its p / 2 to `order`.
DEVICE Side side_of(accum* order, const Network net, const Couple couple, const int sense) {
  const int other = sense > 0 ? couple.second : couple.first, other_element = net.sites[other].element;
  Side side;
  side.atom = sense > 0 ? couple.first : couple.second;
  const Site site = net.sites[side.atom];
  const real carbons = site.carbons - (other_element == CARBON ? couple.weight : 0);
  const real hydrogens = site.hydrogens - (other_element == CARBON ? 0 : couple.weight);
  side.element = site.element, side.count = site.count;
  side.axis = real3_times(sense, couple.direction);
  side.coordination = carbons + hydrogens;
  side.blend = cosine_switch(net.p->blend, side.coordination);
  side.rho_less_length = net.p->rho[other_element] - couple.length_in_lambda;
  side.conjugation = side.by_carbons = side.by_hydrogens = side.by_zeta = side.by_coordination = 0;

  real zeta = 0, through_blend = 0;
#pragma unroll 1
  for (int slot = 0; slot < side.count; ++slot) {
    const Bond arm = bond_at(net, side.atom, slot);
    if (partner_of(arm) == other) continue;
    const AngleTerm term = angle_term(net, side, arm);
    zeta += arm.weight.value * term.value, through_blend += arm.weight.value * term.by_coordination;
    side.conjugation += arm.weight.value * conjugated(net, arm).value;
  }
  if (side.element == CARBON) {
    const SplineValue P = spline_at(net, SPLINE_P_CC + other_element, carbons, hydrogens, 0);
    zeta += P.value, side.by_carbons = P.by_x + through_blend, side.by_hydrogens = P.by_y + through_blend;
  }
  const accum p = refined_reciprocal_root(1 + (accum)zeta);
  *order += p / 2;
  side.by_zeta = -(real)p * (real)p * (real)p / 4;
  return side;
}

DEVICE BondOrder bond_order_of(const Network net, const Couple couple) {
  BondOrder b;
  b.value = 0;
  b.first = side_of(&b.value, net, couple, 1);
  b.second = side_of(&b.value, net, couple, -1);
  const int elements = b.first.element + b.second.element;
  const real conjugation = 1 + b.first.conjugation * b.first.conjugation + b.second.conjugation * b.second.conjugation;
  SplineValue pi = spline_at(net, SPLINE_PI_CC + elements, b.first.coordination, b.second.coordination, conjugation);
  b.T = 0;
  if (elements == CARBON + CARBON) {
    const SplineValue T = spline_at(net, SPLINE_T, b.first.coordination, b.second.coordination, conjugation);
    if (fabs(T.value) > NEGLIGIBLE) {
      const real sum = dihedral_sum(net, b.first, b.second);
      b.T = T.value;
      pi.value += sum * T.value, pi.by_x += sum * T.by_x, pi.by_y += sum * T.by_y, pi.by_z += sum * T.by_z;
    }
  }
  b.value += pi.value;
  b.first.by_coordination = pi.by_x, b.second.by_coordination = pi.by_y, b.by_conjugation = pi.by_z;
  return b;
}

// Holds a couple's energy, and its partial derivatives.
typedef struct {
  real energy, by_length, by_order;
} CoupleTerm;

// Exerts the forces of a couple's term, and tallies all of it but the energy's total. The torsions around it come along
// if `torsion_weight`, which is w_ij, is above 0, since they move the same atoms.
DEVICE void exert_couple(Ledger* ledger, const Network net, const Couple couple, const BondOrder b,
                         const CoupleTerm term, const Dual torsion_weight) {
  Side near = b.first, far = b.second;
  real3 on_near = real3_times(term.by_length, couple.direction), on_far = real3_times(-1, on_near);
  Tally of_ends = tally_of(term.energy / 2);
  add_virial(&of_ends, couple.length / 2, couple.direction, on_near);
  add_virial(&ledger->total, couple.length, couple.direction, on_near);
  const real inverse_length = reciprocal(couple.length);
  const int sides = term.by_order != 0 || torsion_weight.value > 0 ? 2 : 0;
#pragma unroll 1
  for (int side = 0; side < sides; ++side) {
#pragma unroll 1
    for (int slot = 0; slot < near.count; ++slot) {
      const Bond arm = bond_at(net, near.atom, slot);
      if (partner_of(arm) == far.atom) continue;
      exert_conjugation(ledger, net, near, arm, term.by_order * near.by_coordination,
                        term.by_order * b.by_conjugation * 2 * near.conjugation);
      const Levers levers = {reciprocal(arm.length.value), inverse_length};
      Pull pull = angle_pull(net, near, arm, levers, term.by_order, couple.is_bond);
      Tally share = tally_of(0);
      if (tallies_atoms(ledger)) add_tally(&share, REAL(1.0) / 3, tally_of_pull(near, arm, couple.length, pull, 0));
      if (b.T != 0) {
        add_twists(&pull, &share, ledger, net, PI_DIHEDRAL, near, far, arm, levers, couple.length,
                   make_dual(term.by_order * b.T, 0));
      }
      if (torsion_weight.value > 0)
        add_twists(&pull, &share, ledger, net, TORSION, near, far, arm, levers, couple.length, torsion_weight);

      push(ledger, partner_of(arm), -1, pull.on_arm);
      on_near = real3_plus(on_near, 1, real3_plus(pull.on_arm, 1, pull.on_axis));
      on_far = real3_plus(on_far, -1, pull.on_axis);
      add_tally(&ledger->total, 1, tally_of_pull(near, arm, couple.length, pull, 0));
      hand_out(ledger, partner_of(arm), 1, share);
      add_tally(&of_ends, 1, share);
    }
    const Side next = far;
    const real3 on_next = on_far;
    far = near, on_far = on_near;
    near = next, on_near = on_next;
  }
  push(ledger, couple.first, 1, on_near);
  push(ledger, couple.second, 1, on_far);
  hand_out(ledger, couple.first, 1, of_ends);
  hand_out(ledger, couple.second, 1, of_ends);
}
