// How radicals and conjugation enter the bond order. Both pi^rc_ij and the T_ij of pi^dh are splines in N_ij, N_ji and
//   N^conj = 1 + (sum_k w_ik S'(t_conj(N_ki)))^2 + (the same for j)^2,  with k over carbons
#pragma once

#include "potentials/airebo/ledger.cl"
#include "potentials/airebo/side.cl"

// Returns S' for the partner k of an arm, and its slope with respect to N_ki.
DEVICE Dual conjugated(const Network net, const Bond arm) {
  if (element_of(arm) != CARBON) return make_dual(0, 0);
  GLOBAL const Site* site = net.sites + partner_of(arm);
  return cosine_switch(net.p->conjugated, site->carbons + site->hydrogens - arm.weight.value);
}

// Exerts the forces that come through those splines from an arm's weight, and from the weights of its partner's other
// bonds. `by_coordination` and `by_conjugation` are the energy's slopes with respect to N_ij and to the side's sum.
DEVICE void exert_conjugation(Ledger* ledger, const Network net, const Side side, const Bond arm,
                              const real by_coordination, const real by_conjugation) {
  const Dual share = conjugated(net, arm);
  const int k = partner_of(arm), count = share.slope != 0 ? net.sites[k].count : 0;
  // The arm itself comes first.
#pragma unroll 1
  for (int slot = arm.weight.slope != 0 ? -1 : 0; slot < count; ++slot) {
    const int atom = slot < 0 ? side.atom : k;
    const Bond bond = slot < 0 ? arm : bond_at(net, k, slot);
    if (bond.weight.slope == 0 || partner_of(bond) == side.atom) continue;
    const real by_weight =
        slot < 0 ? by_coordination + by_conjugation * share.value : by_conjugation * arm.weight.value * share.slope;
    const Tally tally = stretch(ledger, atom, bond, by_weight * bond.weight.slope);
    hand_out(ledger, atom, REAL(0.5), tally);
    hand_out(ledger, partner_of(bond), REAL(0.5), tally);
  }
}
