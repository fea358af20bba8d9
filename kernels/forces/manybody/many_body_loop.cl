// The loop of three-body potentials, in which THREADS_PER_CENTER threads share each center's bonds. The potential's
// formula comes before this file.
//
// Each triplet is visited once from either of its bonds, and gives only that bond's force. This doubles the arithmetic,
// and in return needs no array of forces and only one scattered addition for each bond.
#include "kernels/atoms/postype.h"
#include "kernels/core/faults.h"
#include "kernels/core/lanes.h"
#include "kernels/forces/manybody/scatter.h"
#include "kernels/forces/manybody/virial.h"
#include "kernels/neighbor/list_layout.h"

typedef struct {
  // This unit vector points away from the center.
  real3 direction;
  Length length;
  real inverse_length;
  int element;
} Bond;

typedef struct {
  PosType postype;
  int element, element_count;
  GLOBAL const PosType* postypes;
  GLOBAL const int* elements;
  GLOBAL const TripletParameters* parameters;
  // This is the first of the parameters, kept in registers.
  TripletParameters uniform;
} Center;

DEVICE int element_of(const PosType postype, GLOBAL const int* elements) {
  return ONE_ELEMENT ? 0 : elements[type_of(postype)];
}

// Returns the bond from the center to the packed atom `index`.
DEVICE Bond bond_to(const Center center, const int index) {
  const PosType partner = center.postypes[index];
  const real3 d = separation(partner, center.postype);
  const real r_squared = squared_distance(d), inverse = reciprocal_root(r_squared);
  const Bond bond = {{d.x * inverse, d.y * inverse, d.z * inverse},
                     root(r_squared, lost_square(partner, center.postype, r_squared), inverse),
                     inverse,
                     element_of(partner, center.elements)};
  return bond;
}

DEVICE TripletParameters parameters_of(const Center center, const Bond j, const Bond k) {
  if (ONE_ELEMENT) return center.uniform;
  return center.parameters[(center.element * center.element_count + j.element) * center.element_count + k.element];
}

DEVICE real cosine_of(const Bond j, const Bond k) {
  return j.direction.x * k.direction.x + j.direction.y * k.direction.y + j.direction.z * k.direction.z;
}

#ifdef EMBEDDED_TRIPLETS
// The triplets' forces are those of additive ones, times the slope of the embedding energy.
#define ADDITIVE_TRIPLETS

DEVICE GLOBAL const real4* tables_of(const Center center) { return (GLOBAL const real4*)center.parameters; }

DEVICE TripletTerm term_of(const Center center, const Bond j, const Bond k) {
  return triplet_term(parameters_of(center, j, k), j.length, k.length, cosine_of(j, k), tables_of(center));
}

// Returns the embedding energy and its slope. All the block's threads must call it, and `shares` has room for them.
DEVICE Dual embed(const Center center, const int* partners, const int count, LOCAL accum* shares) {
  const int lane = local_index() % THREADS_PER_CENTER;
  accum density = 0;
  for (int a = lane; a < count; a += THREADS_PER_CENTER) {
    const Bond j = bond_to(center, partners[a]);
    real of_bond = bond_density(parameters_of(center, j, j), j.length, tables_of(center)).value;
    for (int b = 0; b < a; ++b) of_bond += term_of(center, j, bond_to(center, partners[b])).value;
    density += of_bond;
  }
#if THREADS_PER_CENTER > 1
  shares[local_index()] = density;
  block_barrier();
  density = 0;
  for (int other = 0; other < THREADS_PER_CENTER; ++other) density += shares[local_index() - lane + other];
#endif
  const int first = center.element * center.element_count * center.element_count;
  return embedding_energy(center.parameters[first], density, tables_of(center));
}
#else
DEVICE TripletTerm term_of(const Center center, const Bond j, const Bond k) {
  return triplet_term(parameters_of(center, j, k), j.length, k.length, cosine_of(j, k));
}
#endif

// Keeps the neighbors that are near enough to matter on this step, and returns their number.
DEVICE int find_partners(int* partners, const int i, const Center center, GLOBAL const uint4* words, const int count,
                         GLOBAL const real* reach_squared) {
  int found = 0;
  if (count == 0) return 0;
  uint4 next = stream_word(words);
  for (int row = 1; row <= words_for(count); ++row) {
    const uint4 word = next;
    if (row < words_for(count)) next = stream_word(words + row * LIST_TILE);
    const uint entries[ENTRIES_PER_WORD] = {word.x, word.y, word.z, word.w};
    const uint index_mask = (1u << SPECIAL_SHIFT) - 1;
    // All four are loaded before the first is stored, so that the loads overlap.
    const PosType neighbors[ENTRIES_PER_WORD] = {
        center.postypes[word.x & index_mask], center.postypes[word.y & index_mask],
        center.postypes[word.z & index_mask], center.postypes[word.w & index_mask]};
#pragma unroll
    for (int k = 0; k < ENTRIES_PER_WORD; ++k) {
      const int j = entries[k] & index_mask;
      const PosType neighbor = neighbors[k];
      const real reach = reach_squared[center.element * center.element_count + element_of(neighbor, center.elements)];
      if (squared_distance(separation(center.postype, neighbor)) < reach && j != i) partners[found++] = j;
    }
  }
  return found;
}

// Scatters the three-body forces into fixed-point sums. Unless `pair_counts` is null, it and `pair_list` get the
// partners for the pair loop. That list is null too where no atom has a neighbor. `atom_tallies` is null unless they
// are wanted. A triplet's tally is split in thirds, and a bond's in halves.
KERNEL many_body_forces(const ManyBodyLaunch launch, const ScatterFormat format, GLOBAL const PosType* postypes,
                        GLOBAL const int2* periodic_ghosts, GLOBAL const uint4* list, GLOBAL const int* counts,
                        GLOBAL const int* elements, GLOBAL const real* reach_squared,
                        GLOBAL const TripletParameters* parameters, GLOBAL int64* forces, GLOBAL int64* atom_tallies,
                        GLOBAL accum* block_tallies, GLOBAL Status* status, GLOBAL uint4* pair_list,
                        GLOBAL int* pair_counts, const int part, GLOBAL const int* borders, const int piece) {
  const int i = thread_index() / THREADS_PER_CENTER, lane = thread_index() % THREADS_PER_CENTER;
  const bool is_own_piece = is_in_piece(block_index() * (BLOCK_SIZE / THREADS_PER_CENTER), piece);
  const bool active =
      i < launch.atoms && !is_halted(status, launch.slot) && is_in_part(i, part, borders) && is_own_piece;
  accum totals[TALLY_COUNT] = {0, 0, 0, 0, 0, 0, 0};
  // This load need not wait for the status.
  const PosType postype = postypes[i < launch.atoms ? i : 0];
  const Center center = {postype,      element_of(postype, elements), launch.elements, postypes, elements, parameters,
                         parameters[0]};
  int partners[MOST_BONDS];
  int count = 0;
  if (active) {
    count = find_partners(partners, i, center, list + first_word_of_thread(i, launch.rows), counts[i], reach_squared);
    if (pair_counts && lane == 0) {
      ListWriter writer = start_list(pair_list, i, launch.rows);
      for (int a = 0; a < count; ++a) append(&writer, partners[a]);
      finish_list(&writer, i, pair_counts, 0);
    }
  }

#ifdef EMBEDDED_TRIPLETS
  LOCAL_ARRAY accum shares[BLOCK_SIZE];
  const Dual embedding = embed(center, partners, count, shares);
#elif !defined(ADDITIVE_TRIPLETS)
#if THREADS_PER_CENTER > 1
  // Each thread needs dE/dzeta of the other threads' bonds too.
  LOCAL_ARRAY real shared_slopes[MOST_BONDS][BLOCK_SIZE / THREADS_PER_CENTER];
#define ZETA_SLOPE(bond) shared_slopes[bond][local_index() / THREADS_PER_CENTER]
#else
#define ZETA_SLOPE(bond) bond_terms[bond].by_zeta
#endif
  BondTerm bond_terms[MOST_BONDS / THREADS_PER_CENTER];
  for (int a = lane; a < count; a += THREADS_PER_CENTER) {
    const Bond j = bond_to(center, partners[a]);
    real zeta = 0;
    for (int step = 1; step < count; ++step) {
      zeta += term_of(center, j, bond_to(center, partners[a + step < count ? a + step : a + step - count])).value;
    }
    const BondTerm bond = bond_terms[a / THREADS_PER_CENTER] = bond_term(parameters_of(center, j, j), j.length, zeta);
    if (THREADS_PER_CENTER > 1) ZETA_SLOPE(a) = bond.by_zeta;
  }
#if THREADS_PER_CENTER > 1
  block_barrier();
#endif
#endif

  if (lane < count) {
    bool fits = true;
    real3 own_force = {0, 0, 0};
    real own_tally[TALLY_COUNT] = {0, 0, 0, 0, 0, 0, 0};
#ifdef EMBEDDED_TRIPLETS
    if (lane == 0) totals[0] = own_tally[0] = embedding.value;
#endif
    for (int a = lane; a < count; a += THREADS_PER_CENTER) {
      const Bond j = bond_to(center, partners[a]);
#ifdef EMBEDDED_TRIPLETS
      const Dual rho = bond_density(parameters_of(center, j, j), j.length, tables_of(center));
      const BondTerm bond = {0, embedding.slope * rho.slope, embedding.slope};
#elif defined(ADDITIVE_TRIPLETS)
      const BondTerm bond = {0, 0, 1};
#else
      const BondTerm bond = bond_terms[a / THREADS_PER_CENTER];
#endif
      // The energy's gradient at j is along * j's direction + across / j's length.
      real along = bond.by_length;
      real3 across = {0, 0, 0};
      real triplets[TALLY_COUNT] = {0, 0, 0, 0, 0, 0, 0};
      for (int step = 1; step < count; ++step) {
        const int b = a + step < count ? a + step : a + step - count;
        const Bond k = bond_to(center, partners[b]);
        const TripletTerm term = term_of(center, j, k);
        real by_j = bond.by_zeta * term.by_first, by_k = bond.by_zeta * term.by_second;
        real by_cosine = bond.by_zeta * term.by_cosine;
#if defined(ADDITIVE_TRIPLETS) && !defined(EMBEDDED_TRIPLETS)
        triplets[0] += term.value;
#elif !defined(ADDITIVE_TRIPLETS)
        const TripletTerm mirror = term_of(center, k, j);
        const real weight = ZETA_SLOPE(b);
        by_j += weight * mirror.by_second, by_k += weight * mirror.by_first, by_cosine += weight * mirror.by_cosine;
#endif
        const real bent = by_cosine * cosine_of(j, k);
        along += by_j - bent * j.inverse_length;
        across.x += by_cosine * k.direction.x, across.y += by_cosine * k.direction.y;
        across.z += by_cosine * k.direction.z;
        add_virial(triplets, bent - by_j * j.length.value, j.direction, j.direction);
        add_virial(triplets, bent - by_k * k.length.value, k.direction, k.direction);
        add_virial(triplets, -2 * by_cosine, j.direction, k.direction);
      }
      const real3 gradient = {along * j.direction.x + across.x * j.inverse_length,
                              along * j.direction.y + across.y * j.inverse_length,
                              along * j.direction.z + across.z * j.inverse_length};
      own_force.x += gradient.x, own_force.y += gradient.y, own_force.z += gradient.z;
      const int owner = partners[a] < format.atoms ? partners[a] : periodic_ghosts[partners[a] - format.atoms].x;
      fits &= scatter(forces, format, 0, owner, -gradient.x) & scatter(forces, format, 1, owner, -gradient.y) &
              scatter(forces, format, 2, owner, -gradient.z);

#if TALLIES
      real of_bond[TALLY_COUNT] = {bond.energy, 0, 0, 0, 0, 0, 0};
      add_virial(of_bond, -bond.by_length * j.length.value, j.direction, j.direction);
#pragma unroll
      for (int k = 0; k < TALLY_COUNT; ++k) {
        totals[k] += of_bond[k] + triplets[k] / 2;
        own_tally[k] += of_bond[k] / 2 + triplets[k] / 6;
        if (atom_tallies) fits &= scatter(atom_tallies, format, k, owner, of_bond[k] / 2 + triplets[k] / 3);
      }
#endif
    }
    fits &= scatter(forces, format, 0, i, own_force.x) & scatter(forces, format, 1, i, own_force.y) &
            scatter(forces, format, 2, i, own_force.z);
    if (TALLIES && atom_tallies) {
#pragma unroll
      for (int k = 0; k < TALLY_COUNT; ++k) fits &= scatter(atom_tallies, format, k, i, own_tally[k]);
    }
    if (!fits) raise_fault(fault_source(status, launch.slot, i, -1), FAULT_FORCE_TOO_LARGE, 0);
  }

#if TALLIES
  LOCAL_ARRAY accum scratch[BLOCK_SIZE];
  REDUCE_BLOCK(totals, TALLY_COUNT, 0, is_own_piece, block_tallies + block_index(), block_count(), scratch);
#endif
}
