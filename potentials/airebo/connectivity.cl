// The switch that takes the dispersion away from atoms which are up to three bonds apart:
//   C_ij = 1 - max(w_ij, w_ik w_kj, w_ik w_km w_mj)
#pragma once

#include "potentials/airebo/ledger.cl"

// Describes a path from i to j.
typedef struct {
  // The first is C_ij, which matters even where it is tiny. The second is w_ij, whichever path is the best.
  real gap, direct_weight;
  // These are the atoms between, or -1.
  int k, m;
  // These are the slots of its bonds at i, k and j, or -1.
  int at_i, at_k, at_j;
} Path;

// An entry of the list of close pairs has this bit if the pair has a path, whose weight is then less than 1.
#define HALF_CONNECTED (1u << SPECIAL_SHIFT)

// Holds the arrays that a search for paths reads beside the network.
typedef struct {
  GLOBAL const uint4* partners;
  // See list_order.cl.
  GLOBAL const uint64* places;
} Links;

// Returns the partner in one of an atom's slots.
DEVICE int partner_at(const Network net, const Links links, const int atom, const int slot) {
  return atom_of_entry(((GLOBAL const uint*)links.partners)[place_of_partner(atom, slot, net.stride)]);
}

// Returns the partners in four of an atom's slots.
DEVICE uint4 partners_in_row(const Network net, const Links links, const int atom, const int row) {
  uint4 word = links.partners[(int64)row * net.stride + atom];
  word.x &= ~IRREGULAR;
  return word;
}

DEVICE bool holds(const uint4 word, const uint atom) {
  return (atom == word.x) | (atom == word.y) | (atom == word.z) | (atom == word.w);
}

// Holds the partners of a path's end, as far as they fit a word.
typedef struct {
  int atom, count;
  uint4 word;
} PathEnd;

// Returns false only if an atom is no partner of the end.
DEVICE bool may_reach(const PathEnd end, const uint atom) {
  return holds(end.word, atom) | (end.count > ENTRIES_PER_WORD);
}

// Returns the end's slot that holds an atom, or -1.
DEVICE int slot_of(const Network net, const Links links, const PathEnd end, const uint atom) {
  int slot = atom == end.word.x ? 0 : atom == end.word.y ? 1 : atom == end.word.z ? 2 : atom == end.word.w ? 3 : -1;
  for (int later = ENTRIES_PER_WORD; later < end.count; ++later) {
    if (partner_at(net, links, end.atom, later) == (int)atom) slot = later;
  }
  return slot;
}

DEVICE Dual weight_at(const Network net, const int atom, const int slot) {
  return net.bonds[(int64)slot * net.stride + atom].weight;
}

// Returns 1 - w of a bond. Where w is close to 1, its slope has the digits of that.
DEVICE real gap_at(const Network net, const int atom, const int slot) {
  const Dual w = weight_at(net, atom, slot);
  if (w.slope == 0 || w.value < REAL(0.9)) return 1 - w.value;
  const int elements = net.sites[atom].element + element_of(bond_at(net, atom, slot));
  const real sine_cosine = w.slope * reciprocal(PI * net.p->pairs[elements].weight.inverse_width);
  return sine_cosine * sine_cosine * reciprocal(w.value);
}

// Returns 1 - (1 - a) (1 - b).
DEVICE real joint_gap(const real a, const real b) { return a + b * (1 - a); }

// Returns whether LAMMPS meets the path through k and m before another one, which this search has met first.
DEVICE bool comes_before(const Links links, const int k, const int m, const Path other) {
  const int own = k != other.k ? k : m, others = k != other.k ? other.k : other.m;
  return others >= 0 && (int64)(links.places[own] - links.places[others]) < 0;
}

// Returns the path of the greatest weight. Its gap is 1 if there is none.
DEVICE Path best_path(const Network net, const Links links, const int i, const int j) {
  const PathEnd end = {j, net.sites[j].count_with_hidden, partners_in_row(net, links, j, 0)};
  Path best = {1, 0, -1, -1, -1, -1, slot_of(net, links, end, i)};
  if (best.at_j >= 0) best.gap = gap_at(net, j, best.at_j), best.direct_weight = 1 - best.gap;
  const int count = net.sites[i].count;
#pragma unroll 1
  for (int at_i = 0; at_i < count && best.gap > 0; ++at_i) {
    const int k = partner_at(net, links, i, at_i), branches = net.sites[k].count;
    if (k == j) continue;
    // Bit 0 stands for k itself, and the others for its partners.
    uint leads = may_reach(end, k);
#pragma unroll 1
    for (int row = 0; row < words_for(branches); ++row) {
      const uint4 word = partners_in_row(net, links, k, row);
#pragma unroll
      for (int n = 0; n < ENTRIES_PER_WORD; ++n)
        leads |= (uint)may_reach(end, entry_in(word, n)) << (1 + row * ENTRIES_PER_WORD + n);
    }
    for (leads &= (2u << branches) - 1; leads != 0 && best.gap > 0; leads &= leads - 1) {
      const int at_k = first_of(leads) - 1, last = at_k < 0 ? k : partner_at(net, links, k, at_k);
      const int at_j = slot_of(net, links, end, last);
      if (at_j < 0 || last == i) continue;
      const real gap =
          joint_gap(joint_gap(gap_at(net, i, at_i), at_k < 0 ? 0 : gap_at(net, k, at_k)), gap_at(net, j, at_j));
      if (gap > best.gap || (gap == best.gap && !comes_before(links, k, last, best))) continue;
      best.gap = gap, best.k = k, best.m = at_k < 0 ? -1 : last;
      best.at_i = at_i, best.at_k = at_k, best.at_j = at_j;
    }
  }
  return best;
}

// Exerts the forces of an energy that has this slope with respect to C_ij.
DEVICE void exert_path(Ledger* ledger, const Network net, const int i, const int j, const Path path,
                       const real by_gap) {
  if (path.gap <= 0 || path.gap >= 1) return;
  const real first = path.at_i < 0 ? 1 : weight_at(net, i, path.at_i).value;
  const real middle = path.at_k < 0 ? 1 : weight_at(net, path.k, path.at_k).value;
  const real last = weight_at(net, j, path.at_j).value;
  Tally tally = tally_of(0);
#pragma unroll 1
  for (int leg = 0; leg < 3; ++leg) {
    const int atom = leg == 0 ? i : leg == 1 ? path.k : j;
    const int slot = leg == 0 ? path.at_i : leg == 1 ? path.at_k : path.at_j;
    if (slot < 0) continue;
    const Bond bond = bond_at(net, atom, slot);
    const real others = leg == 0 ? middle * last : leg == 1 ? first * last : first * middle;
    if (bond.weight.slope != 0) add_tally(&tally, 1, stretch(ledger, atom, bond, -by_gap * others * bond.weight.slope));
  }
  const int atoms = 2 + (path.k >= 0) + (path.m >= 0);
#pragma unroll 1
  for (int n = 0; n < atoms && tallies_atoms(ledger); ++n)
    hand_out(ledger, n == 0 ? i : n == 1 ? j : n == 2 ? path.k : path.m, (real)1 / atoms, tally);
}
