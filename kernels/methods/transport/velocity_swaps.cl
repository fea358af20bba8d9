// Finds the partners of Muller-Plathe's swaps, and swaps their velocities; see lib/methods/transport/velocity_swaps.h.
// Slab 0 is the lowest, and slab 1 the first above the middle of the box.
#include "kernels/methods/transport/group_atoms.h"

// LAMMPS takes this target for an infinite one, and this key for that of no atom.
#define UNBOUNDED_TARGET ACCUM(1e10)

// Returns the slab that a position lies in, or -1 for neither.
DEVICE int swap_slab_of(const coord3 position, const SwapRule rule, GLOBAL const BoxBounds* box) {
  const coord place = wrapped_along(position, rule.axis, rule.is_periodic, box), low = box->low[rule.axis];
  const accum width = to_length(box->high[rule.axis] - low) / rule.slabs;
  if (place >= low && place < low + to_coord(width)) return 0;
  const int half_way = rule.slabs / 2;
  return place >= low + to_coord(half_way * width) && place < low + to_coord((half_way + 1) * width) ? 1 : -1;
}

// Returns an atom's key, which is infinite if it cannot be a partner.
DEVICE accum swap_key_of(const accum3 v, const accum mass, const int slab, const SwapRule rule) {
  if (rule.velocity_axis < 0) return squared_length(v) * (slab == 0 ? -mass : mass) / 2;
  const accum speed = (slab == 0 ? 1 : -1) * (rule.velocity_axis == 0 ? v.x : rule.velocity_axis == 1 ? v.y : v.z);
  // A float would lose the whole speed beside that target.
  if (sizeof(accum) == 4 && rule.target >= UNBOUNDED_TARGET) return speed > 0 ? -speed : INFINITY;
  const accum key = fabs(speed - rule.target);
  return speed >= 0 && key != UNBOUNDED_TARGET ? key : INFINITY;
}

// Of two equal keys, that of the atom which comes first on the host is taken.
DEVICE bool goes_before(const SwapCandidate a, const SwapCandidate b) {
  return a.key < b.key || (a.key == b.key && a.host_index < b.host_index);
}

DEVICE SwapCandidate no_candidate(void) {
  const SwapCandidate none = {INFINITY, 0, -1};
  return none;
}

// Leaves each block's best candidates for each slab, in order. `lengths` gets the numbers of them.
KERNEL rank_candidates(const GroupLaunch launch, const SwapRule rule, GLOBAL const coord3* positions,
                       GLOBAL const accum3* velocities, GLOBAL const PosType* postypes, GLOBAL const int* host_index,
                       GLOBAL const int* groups, GLOBAL const accum* masses, GLOBAL SwapCandidate* candidates,
                       GLOBAL int* lengths, GLOBAL const Status* status) {
  LOCAL_ARRAY SwapCandidate tile[BLOCK_SIZE];
  LOCAL_ARRAY int slabs[BLOCK_SIZE];
  const int i = thread_index(), own = local_index();
  SwapCandidate mine = no_candidate();
  int slab = -1;
  if (i < launch.atoms && !is_halted(status, launch.slot)) {
    mine.index = i, mine.host_index = host_index[i];
    if (is_in_group(launch, mine.host_index, groups)) slab = swap_slab_of(positions[i], rule, &BOX_OF(status)->bounds);
    if (slab >= 0)
      mine.key = swap_key_of(velocities[i], mass_at(launch, i, mine.host_index, postypes, masses), slab, rule);
    if (!isfinite(mine.key)) slab = -1;
  }
  tile[own] = mine, slabs[own] = slab;
  block_barrier();
  if (slab >= 0) {
    int place = 0;
    for (int k = 0; k < BLOCK_SIZE; ++k) place += slabs[k] == slab && goes_before(tile[k], mine) ? 1 : 0;
    if (place < rule.kept) candidates[(int64)(slab * rule.blocks + block_index()) * rule.kept + place] = mine;
  }
  if (own < 2) {
    int count = 0;
    for (int k = 0; k < BLOCK_SIZE; ++k) count += slabs[k] == own ? 1 : 0;
    lengths[own * rule.blocks + block_index()] = min(count, rule.kept);
  }
}

// Merges those lists into this rank's partners, with one block for each slab. `indices` gets the partners' indices.
KERNEL choose_partners(const GroupLaunch launch, const SwapRule rule, GLOBAL const accum3* velocities,
                       GLOBAL const PosType* postypes, GLOBAL const accum* masses,
                       GLOBAL const SwapCandidate* candidates, GLOBAL const int* lengths, GLOBAL int* taken,
                       GLOBAL accum* partners, GLOBAL int* indices) {
  LOCAL_ARRAY SwapCandidate offers[BLOCK_SIZE];
  const int own = local_index(), first = block_index() * rule.blocks, end = first + rule.blocks;
  for (int list = first + own; list < end; list += BLOCK_SIZE) taken[list] = 0;
  for (int place = 0; place < rule.swaps; ++place) {
    SwapCandidate best = no_candidate();
    int source = -1;
    for (int list = first + own; list < end; list += BLOCK_SIZE) {
      if (taken[list] == lengths[list]) continue;
      const SwapCandidate head = candidates[(int64)list * rule.kept + taken[list]];
      if (goes_before(head, best)) best = head, source = list;
    }
    offers[own] = best;
    block_barrier();
    // Without any offer, the first thread says so.
    bool wins = source >= 0 || own == 0;
    for (int k = 0; k < BLOCK_SIZE && wins; ++k) wins = !goes_before(offers[k], best);
    if (wins) {
      const int row = block_index() * rule.swaps + place;
      GLOBAL accum* partner = partners + (int64)row * PARTNER_COLUMNS;
      for (int k = 0; k < PARTNER_COLUMNS; ++k) partner[k] = 0;
      if (source >= 0) {
        const accum3 v = velocities[best.index];
        partner[0] = v.x, partner[1] = v.y, partner[2] = v.z;
        partner[PARTNER_MASS] = mass_at(launch, best.index, best.host_index, postypes, masses);
        partner[PARTNER_KEY] = best.key, partner[PARTNER_PLACE] = place;
        indices[row] = best.index;
        ++taken[source];
      }
    }
    block_barrier();
  }
}

// Lets each pair of partners collide elastically, in one block. What the lower slab loses is added to the total:
// momentum, or kinetic energy in units of mass times velocity squared. The momentum has LAMMPS's sign, which is the
// opposite.
KERNEL swap_velocities(const GroupLaunch launch, const SwapRule rule, GLOBAL const accum* partners,
                       GLOBAL const int* indices, GLOBAL accum3* velocities, GLOBAL Status* status) {
  LOCAL_ARRAY accum scratch[BLOCK_SIZE];
  const bool runs = !is_halted(status, launch.slot);
  const int axis = rule.velocity_axis;
  accum amount = 0;
  for (int place = local_index(); place < rule.swaps && runs; place += BLOCK_SIZE) {
    GLOBAL const accum* low = partners + (int64)place * PARTNER_COLUMNS;
    GLOBAL const accum* high = low + (int64)rule.swaps * PARTNER_COLUMNS;
    const accum low_mass = low[PARTNER_MASS], high_mass = high[PARTNER_MASS], mass = low_mass + high_mass;
    if (low_mass == 0 || high_mass == 0) break;
    const accum3 gap =
        make_accum3(axis < 0 || axis == 0 ? high[0] - low[0] : 0, axis < 0 || axis == 1 ? high[1] - low[1] : 0,
                    axis < 0 || axis == 2 ? high[2] - low[2] : 0);
    const accum3 of_center = add_scaled(ACCUM3_OF(low), high_mass / mass, gap);
    amount += 2 * low_mass * (high_mass / mass) * (axis < 0 ? -dot_product(of_center, gap) : gap.x + gap.y + gap.z);
    if (low[PARTNER_PLACE] >= 0)
      velocities[indices[(int)low[PARTNER_PLACE]]] = add_scaled(ACCUM3_OF(low), 2 * high_mass / mass, gap);
    if (high[PARTNER_PLACE] >= 0)
      velocities[indices[rule.swaps + (int)high[PARTNER_PLACE]]] =
          add_scaled(ACCUM3_OF(high), -2 * low_mass / mass, gap);
  }
  amount = lane_sum(amount, BLOCK_SIZE, scratch);
  if (local_index() == 0 && runs) *SCALARS_AT(accum, status, rule.total_offset) += amount;
}
