// Forces and torques between spheres that touch, with their virial if TALLIES is set. The law comes before this file.
#include "kernels/atoms/packed_velocity.h"
#include "kernels/atoms/postype.h"
#include "kernels/core/accum3.h"
#include "kernels/core/lanes.h"
#include "kernels/core/status.h"
#include "kernels/forces/contact/history_layout.h"

// Holds what a contact needs of a packed atom, in the host's units. The inverse mass is negative for a frozen one.
typedef struct __attribute__((aligned(16))) {
  real3 velocity;
  real inverse_mass;
  real3 omega;
  real radius;
} Grain;

// Packs each packed atom's Grain, and its radius in the format of positions. The other arrays are in the host's order,
// but for those of packed_velocity. `groups` is null if nothing flows or is frozen.
KERNEL pack_grains(const int count, const int atoms, const int frozen_groups, const Wrapping flow,
                   GLOBAL const int* host_index, GLOBAL const int2* periodic_ghosts, GLOBAL const accum3* velocities,
                   GLOBAL const accum3* omega, GLOBAL const accum* masses, GLOBAL const accum* radii,
                   GLOBAL const int* groups, GLOBAL Grain* grains, GLOBAL packed_coord* packed_radii) {
  const int i = thread_index();
  if (i >= count) return;
  const int host = host_index[i];
  const accum3 v = packed_velocity(i, host, atoms, flow, periodic_ghosts, velocities, atoms > 0 ? groups : 0);
  const accum3 w = omega[host];
  const real sign = groups && (groups[host] & frozen_groups) ? -1 : 1;
  const Grain grain = {{(real)v.x, (real)v.y, (real)v.z},
                       sign / (real)masses[host],
                       {(real)w.x, (real)w.y, (real)w.z},
                       (real)radii[host]};
  grains[i] = grain;
  packed_radii[i] = to_packed_coord(to_coord(radii[host]));
}

// Returns the squared sum of the radii less the squared distance, in units of LENGTH_UNIT^2. Stiff spheres overlap by
// little more than a float's rounding of their distance, so this is exact in fixed point before it is rounded.
DEVICE real squared_excess(const PosType a, const PosType b, const packed_coord radii) {
#ifdef _DOUBLE_DOUBLE
  return radii * radii - squared_distance(separation(a, b));
#else
  const int64 x = (int)(a.x - b.x), y = (int)(a.y - b.y), z = (int)(a.z - b.z);
  const uint64 excess = (uint64)radii * radii - (uint64)(x * x) - (uint64)(y * y) - (uint64)(z * z);
  return (real)(int64)excess * (1 / (real)((int64)1 << 2 * PACKED_FRACTION_BITS));
#endif
}

// Returns a x + b y, rounded so that both spheres of a pair get the same.
DEVICE real even_sum(const real a, const real x, const real b, const real y) {
  return fma(a, x, REAL(0.0)) + fma(b, y, REAL(0.0));
}

// Fills in all but the geometry. A frozen sphere counts as infinitely heavy, unless both are frozen.
DEVICE void describe_motion(Touch* t, const Grain a, const Grain b) {
  const real free = fmax(a.inverse_mass, REAL(0.0)) + fmax(b.inverse_mass, REAL(0.0));
  t->reduced_mass = reciprocal(free > 0 ? free : -fmin(a.inverse_mass, b.inverse_mass));
  t->radius = a.radius;
  t->reduced_radius = a.radius * b.radius * reciprocal(a.radius + b.radius);
  t->velocity = real3_plus(a.velocity, -1, b.velocity);
  t->omega = real3_plus(a.omega, -1, b.omega);
  t->spin =
      make_real3(even_sum(a.radius, a.omega.x, b.radius, b.omega.x), even_sum(a.radius, a.omega.y, b.radius, b.omega.y),
                 even_sum(a.radius, a.omega.z, b.radius, b.omega.z));
}

// Holds the arrays that the loop reads and writes.
typedef struct {
  GLOBAL const PosType* postypes;
  GLOBAL const packed_coord* radii;
  GLOBAL const Grain* grains;
  GLOBAL const ContactLaw* laws;
  GLOBAL HistoryPart* histories;
} ContactArrays;

// Describes the atom whose contacts a thread sums.
typedef struct {
  int index;
  PosType postype;
  packed_coord radius;
  Grain grain;
} Sphere;

// The tally counts whole pairs.
typedef struct {
  accum3 force, torque;
  accum tally[TALLY_COUNT];
} ContactSums;

DEVICE accum3 widened(const real3 v) { return make_accum3(v.x, v.y, v.z); }

// Returns a bit for each entry whose sphere may touch this one. The loads are all in flight together.
DEVICE uint may_touch(const Sphere own, const uint4 entries, const ContactArrays in) {
  uint near = 0;
#pragma unroll
  for (int k = 0; k < ENTRIES_PER_WORD; ++k) {
    const int j = atom_of_entry(entry_in(entries, k));
    const real reach = packed_difference(own.radius + in.radii[j], 0);
    const real distance_squared = squared_distance(separation(own.postype, in.postypes[j]));
    near |= (uint)((distance_squared < reach * reach * REAL(1.00001)) & (j != own.index)) << k;
  }
  return near;
}

// Adds the contacts in one word of the list, of which those in `touched` are known. Returns the bits of all.
DEVICE uint add_contacts(ContactSums* sums, const Sphere own, const uint4 entries, const int64 word, const uint touched,
                         const ContactLaunch launch, const ContactLaw uniform, const ContactArrays in) {
  real3 force = make_real3(0, 0, 0), torque = make_real3(0, 0, 0);
  uint touching = 0;
  for (uint near = may_touch(own, entries, in) | touched; near != 0; near &= near - 1) {
    const int k = first_of(near), j = atom_of_entry(entry_in(entries, k));
    const bool is_known = touched >> k & 1;
    History history = empty_history();
    if (is_known) history = load_history(in.histories, word, k);
    const PosType other = in.postypes[j];
    const packed_coord radii = own.radius + in.radii[j];
    const real3 d = separation(own.postype, other);
    const real distance = sqrt(squared_distance(d));
    Touch t;
    describe_motion(&t, own.grain, in.grains[j]);
    t.normal = real3_times(reciprocal(distance), d);
    t.overlap =
        squared_excess(own.postype, other, radii) * reciprocal(packed_difference(radii, 0) + distance) * LENGTH_UNIT;
    t.timestep = launch.timestep, t.advances = launch.advances, t.is_wall = false;
    const ContactLaw law = ONE_LAW ? uniform : in.laws[type_of(own.postype) * launch.types + type_of(other)];
    if (!(t.overlap > (is_known ? -reach_of_contact(law, t.reduced_radius) : 0))) continue;

    const ContactTerm term = contact_term(law, t, &history);
    store_history(in.histories, word, k, history);
    touching |= 1u << k;
    const int level = HAS_SPECIAL_WEIGHTS ? entry_in(entries, k) >> SPECIAL_SHIFT : 0;
    const real weight = level == 0   ? 1
                        : level == 1 ? launch.special_weight[0]
                        : level == 2 ? launch.special_weight[1]
                                     : launch.special_weight[2];
    force = real3_plus(force, weight, term.force), torque = real3_plus(torque, weight, term.torque);
    if (TALLIES) add_moment(sums->tally, scaled(weight * LENGTH_UNIT, widened(d)), widened(term.force));
  }
  sums->force = add_scaled(sums->force, 1, widened(force)), sums->torque = add_scaled(sums->torque, 1, widened(torque));
  return touching;
}

// Sums each owned atom's force and torque over its full list, and advances the histories of its contacts. Each atom of
// a pair keeps a history of its own. `atom_tallies` is in the host's order.
KERNEL contact_forces(const ContactLaunch launch, const ContactLaw uniform, GLOBAL const PosType* postypes,
                      GLOBAL const packed_coord* radii, GLOBAL const Grain* grains, GLOBAL const ContactLaw* laws,
                      GLOBAL const uint4* list, GLOBAL const int* counts, GLOBAL uint* marks,
                      GLOBAL HistoryPart* histories, GLOBAL accum3* forces, GLOBAL accum3* torques,
                      GLOBAL accum* block_tallies, GLOBAL accum* atom_tallies, GLOBAL const int* host_index,
                      GLOBAL const Status* status) {
  LOCAL_ARRAY accum scratch[BLOCK_SIZE];
  if (may_leave(status, launch.slot)) return;
  const int i = thread_index() / THREADS_PER_ATOM, lane = thread_index() % THREADS_PER_ATOM;
  const bool active = i < launch.atoms && !is_halted(status, launch.slot), leads = active && lane == 0;
  ContactSums sums = {{0, 0, 0}, {0, 0, 0}, {0, 0, 0, 0, 0, 0, 0}};
  if (active) {
    const ContactArrays in = {postypes, radii, grains, laws, histories};
    const Sphere own = {i, postypes[i], radii[i], grains[i]};
    const int words = words_for(counts[i]);
    int64 word = first_word_of_thread(thread_index(), launch.rows);
    for (int w = lane; w < words; w += THREADS_PER_ATOM, word += LIST_TILE) {
      const uint marked = HISTORY_PARTS > 0 ? marks[word] : 0, touched = marked & TOUCH_MARKS;
      const uint touching = add_contacts(&sums, own, stream_word(list + word), word, touched, launch, uniform, in);
      if (HISTORY_PARTS > 0 && touching != touched) marks[word] = marked ^ touched ^ touching;
    }
  }
  const accum3 force = lane_sum_vector(sums.force, THREADS_PER_ATOM, scratch);
  const accum3 torque = lane_sum_vector(sums.torque, THREADS_PER_ATOM, scratch);
  if (leads) {
    forces[i] = launch.adds_to_forces ? add_scaled(forces[i], 1, force) : force;
    torques[i] = launch.adds_to_torques ? add_scaled(torques[i], 1, torque) : torque;
  }

#if TALLIES
#pragma unroll
  for (int k = 0; k < TALLY_COUNT; ++k) {
    // Each pair is in two lists.
    sums.tally[k] /= 2;
    const accum own = lane_sum(sums.tally[k], THREADS_PER_ATOM, scratch);
    if (leads && launch.tallies_per_atom) atom_tallies[(int64)host_index[i] * TALLY_COUNT + k] = own;
  }
  store_block_results(sums.tally, TALLY_COUNT, 0, block_tallies, scratch);
#endif
}
