// Looks for the paths of bonds between an atom and others, for the two terms that the pair loop leaves of the
// dispersion; see dispersion.cl. It lists the pairs within the switch whose C_ij is not 0. To the pairs that a path
// connects, it adds
//   E = -(1 - C_ij) (1 - S(t_r)) V
#include "potentials/airebo/connectivity.cl"

// Holds an owned atom, and what its pairs and paths are found in.
typedef struct {
  int atom, element, id;
  PosType postype;
  Roster roster;
  Links links;
  // A hub is the last atom but one of a path. Word n has the partners of the center's nth, but that atom itself in the
  // place of the center. This holds only if the center and its partners are all regular.
  uint4 hubs[ENTRIES_PER_WORD];
  bool has_hubs;
} Center;

// No word of partners holds this.
#define NO_HUB (~0u)

DEVICE uint hub_from(const uint partner, const int center, const uint k) {
  return partner == NO_PARTNER || k == NO_PARTNER ? NO_HUB : partner == (uint)center ? k : partner;
}

DEVICE void find_hubs(Center* center) {
  const int i = center->atom;
  const uint4 first = center->links.partners[i];
  uint flags = first.x;
#pragma unroll
  for (int n = 0; n < ENTRIES_PER_WORD; ++n) {
    const uint k = atom_of_entry(entry_in(first, n));
    const uint4 word = center->links.partners[k == NO_PARTNER ? (uint)i : k];
    flags |= word.x;
    center->hubs[n].x = hub_from(word.x, i, k), center->hubs[n].y = hub_from(word.y, i, k);
    center->hubs[n].z = hub_from(word.z, i, k), center->hubs[n].w = hub_from(word.w, i, k);
  }
  center->has_hubs = (flags & IRREGULAR) == 0;
}

// Returns a bit for each hub that is among an atom's partners. Among regular atoms, each is a whole path to that atom.
// This takes no load and no branch, where best_path takes dozens.
DEVICE uint hubs_among(const Center* center, const uint4 partners) {
  uint found = 0;
#pragma unroll
  for (int n = 0; n < ENTRIES_PER_WORD * ENTRIES_PER_WORD; ++n)
    found |= (uint)holds(partners, entry_in(center->hubs[n / ENTRIES_PER_WORD], n % ENTRIES_PER_WORD)) << n;
  return found;
}

enum { CLOSE_PAIRS, DISTANT_PAIRS };

// Returns a bit for each of the first `count` atoms of a word whose pair falls to the center, and has that part of the
// dispersion. Their loads are all in flight together.
DEVICE uint pairs_among(const Network net, const Center* center, const int part, const uint4 word, const int count) {
  uint found = 0;
#pragma unroll
  for (int n = 0; n < ENTRIES_PER_WORD; ++n) {
    const int j = n < count ? entry_in(word, n) : (uint)center->atom;
    const PosType other = center->roster.postypes[j];
    const real3 arm = separation(other, center->postype);
    const real r_squared = squared_distance(arm);
    const int elements = center->element + center->roster.elements[type_of(other)];
    const bool has_part = part == CLOSE_PAIRS ? r_squared < net.p->pairs[elements].outer_squared
                                              : (r_squared > net.p->pairs[elements].inner_squared) &
                                                    (r_squared < net.p->wells[elements].cutoff_squared);
    found |= (uint)(has_part & falls_to_first(center->id, center->roster.ids[j], arm)) << n;
  }
  return found;
}

// Lists this thread's share of the center's close pairs in its column, and returns their number.
DEVICE int list_close_pairs(GLOBAL uint* pairs, const Network net, const Center* center, const AireboLaunch launch,
                            const int lane, GLOBAL const uint4* words, const int rows) {
  int count = 0;
  for (int row = lane; row < rows; row += launch.pair_lanes) {
    const uint4 word = words[row * LIST_TILE];
    for (uint left = pairs_among(net, center, CLOSE_PAIRS, word, ENTRIES_PER_WORD); left != 0; left &= left - 1) {
      const int j = entry_in(word, first_of(left));
      const uint4 partners = center->links.partners[j];
      real gap = hubs_among(center, partners) != 0 || holds(partners, center->atom) ? 0 : 1;
      if (!center->has_hubs || (partners.x & IRREGULAR)) gap = best_path(net, center->links, center->atom, j).gap;
      if (gap > 0 && is_listed(center->roster, launch, center->atom, j))
        pairs[(int64)count++ * launch.pair_threads] = j | (gap < 1 ? HALF_CONNECTED : 0);
    }
  }
  return count;
}

// Takes the pair loop's term back from the center and j, as far as a path connects them. Returns the center's force.
DEVICE real3 take_pair_back(Ledger* ledger, const Network net, const Center* center, const bool is_morse, const int j,
                            const Path path) {
  const PosType other = center->roster.postypes[j];
  const real3 arm = separation(other, center->postype);
  const int elements = center->element + center->roster.elements[type_of(other)];
  const Dual energy = distant_part(net.p->wells[elements], is_morse, squared_distance(arm));
  const real3 gradient = real3_times((path.gap - 1) * energy.slope, arm);
  Tally tally = tally_of((path.gap - 1) * energy.value);
  add_virial(&tally, 1, arm, gradient);
  add_tally(&ledger->total, 1, tally);
  push(ledger, j, -1, gradient);
  hand_out(ledger, center->atom, REAL(0.5), tally);
  hand_out(ledger, j, REAL(0.5), tally);
  exert_path(ledger, net, center->atom, j, path, energy.value);
  return gradient;
}

// Follows the paths that start with the center's bond to k, and reach their hub by k's slot `at_k`. Where several paths
// lead to one atom, the best or the first takes the pair back. Returns the center's force.
DEVICE real3 follow_through_hub(Ledger* ledger, const Network net, const Center* center, const AireboLaunch launch,
                                const int at_i, const int k, const int at_k) {
  const int i = center->atom, next = partner_at(net, center->links, k, at_k);
  const int m = next == i ? -1 : next, hub = m < 0 ? k : m, count = net.sites[hub].count_with_hidden;
  real3 force = make_real3(0, 0, 0);
  for (int row = 0; row < words_for(count) && count > 1; ++row) {
    const uint4 word = partners_in_row(net, center->links, hub, row);
    uint left = pairs_among(net, center, DISTANT_PAIRS, word, count - row * ENTRIES_PER_WORD);
    for (; left != 0; left &= left - 1) {
      const int j = entry_in(word, first_of(left));
      const uint4 partners = center->links.partners[j];
      Path path = {0, 0, k, m, -1, -1, -1};
      bool counts = first_of(hubs_among(center, partners)) == at_i * ENTRIES_PER_WORD + at_k;
      if (!center->has_hubs || (partners.x & IRREGULAR)) {
        path = best_path(net, center->links, i, j);
        counts = path.k == k && path.m == m;
      }
      if (counts && is_listed(center->roster, launch, i, j))
        force = real3_plus(force, 1, take_pair_back(ledger, net, center, launch.is_morse, j, path));
    }
  }
  return force;
}

// `list` has the candidates for the owned atoms' close pairs. Each thread leaves its pairs in a column of
// `close_pairs`, and their number in `close_counts`.
KERNEL follow_paths(const AireboLaunch launch, const ScatterFormat format, GLOBAL const AireboParameters* p,
                    GLOBAL const PosType* postypes, GLOBAL const int* elements, GLOBAL const int* listed_types,
                    GLOBAL const int* rules, GLOBAL const int* groups, GLOBAL const int* molecules,
                    GLOBAL const int* ids, GLOBAL const uint4* list, GLOBAL const int* counts, GLOBAL const Site* sites,
                    GLOBAL const Bond* bonds, GLOBAL const uint4* partners, GLOBAL const uint64* places,
                    GLOBAL uint* close_pairs, GLOBAL int* close_counts, GLOBAL const int2* periodic_ghosts,
                    GLOBAL int64* forces, GLOBAL int64* atom_tallies, GLOBAL accum* block_tallies,
                    GLOBAL Status* status) {
  LOCAL_ARRAY accum scratch[BLOCK_SIZE];
  const int i = thread_index() / launch.pair_lanes, lane = thread_index() & (launch.pair_lanes - 1);
  const Network net = {p, 0, sites, bonds, launch.packed};
  Ledger ledger = {format, periodic_ghosts, forces, atom_tallies, {0, 0, 0, 0, 0, 0, 0}, true};
  if (i < launch.owned && !is_halted(status, launch.slot)) {
    const Roster roster = {postypes, elements, listed_types, rules, groups, molecules, ids};
    Center center;
    center.atom = i, center.id = ids[i], center.postype = postypes[i];
    center.element = elements[type_of(center.postype)];
    center.roster = roster, center.links.partners = partners, center.links.places = places;
    find_hubs(&center);

    const int count = sites[i].count;
    real3 force = make_real3(0, 0, 0);
    for (int at_i = 0; at_i < count; ++at_i) {
      const int k = partner_at(net, center.links, i, at_i), branches = sites[k].count;
      // The lanes take the hubs in turn.
      for (int at_k = (lane - at_i * ENTRIES_PER_WORD) & (launch.pair_lanes - 1); at_k < branches;
           at_k += launch.pair_lanes)
        force = real3_plus(force, 1, follow_through_hub(&ledger, net, &center, launch, at_i, k, at_k));
    }
    if (force.x != 0 || force.y != 0 || force.z != 0) push(&ledger, i, 1, force);
    close_counts[thread_index()] = list_close_pairs(close_pairs + thread_index(), net, &center, launch, lane,
                                                    list + first_word_of_thread(i, launch.rows), words_for(counts[i]));
  }
  close_ledger(&ledger, 0, fault_source(status, launch.slot, i, -1), block_tallies + block_index(), block_count(),
               scratch);
}
