// A counting sort by bin, which gives the order of packed atoms that postype.h describes. Remote ghosts keep their
// order, and are in the bins only through their periodic ghosts.
#include "kernels/atoms/own_ghosts.h"
#include "kernels/core/status.h"
#include "kernels/domain/box.h"

// Describes one entry of a bin: an atom's index before the sort, its encoded shift, and the bin's key.
typedef struct {
  int atom, shift, key;
} Placement;

// Counts an atom and its periodic ghosts into their bins or, given `placements`, takes a slot for each. The slots'
// order within a bin depends on timing; order_bins removes that.
DEVICE void bin_with_ghosts(const int atom, const coord3 position, const bool remote, const BoxGeometry box,
                            const Lattice lattice, const BinLayout grid, GLOBAL int* bin_counts,
                            GLOBAL const int* bin_starts, GLOBAL Placement* placements) {
  const coord3 u = upright(position, box);
  Span a = ghost_span(u.x, 0, box, lattice), b = ghost_span(u.y, 1, box, lattice), c = ghost_span(u.z, 2, box, lattice);
  if (!remote) a = with_zero(a), b = with_zero(b), c = with_zero(c);
  const Bin home = bin_of(position, grid);
  Shift s;
  for (s.c = c.first; s.c <= c.last; ++s.c) {
    for (s.b = b.first; s.b <= b.last; ++s.b) {
      for (s.a = a.first; s.a <= a.last; ++s.a) {
        const bool is_shifted = s.a | s.b | s.c;
        const Bin bin = is_shifted ? bin_of(shifted(position, s, lattice), grid) : home;
        const int key = bin_key(bin, remote || is_shifted, grid);
        if (placements) {
          const Placement placement = {atom, encode_shift(s), key};
          placements[bin_starts[key] + atomic_add(bin_counts + key, -1) - 1] = placement;
        } else {
          atomic_add(bin_counts + key, 1);
        }
      }
    }
  }
}

// Wraps the atoms into the box if `wraps` is set, and counts each bin's atoms and periodic ghosts. An atom that one
// wrap does not bring into the box is left as it is and raises the flag behind the counts. So does a fault, since it
// names atoms by their present places.
KERNEL count_in_bins(const int owned, const int atoms, const int wraps, const BoxGeometry box, const Lattice lattice,
                     const BinLayout grid, const Wrapping wrapping, GLOBAL coord3* positions, GLOBAL accum3* velocities,
                     GLOBAL const int* host_index, GLOBAL const int* groups, GLOBAL uint* image_flags,
                     GLOBAL int* bin_counts, GLOBAL const Status* status) {
  const int i = thread_index();
  if (i >= atoms) return;
  coord3 position = positions[i];
  if (i == 0) bin_counts[grid.stored_bins] = atoms - owned;
  const bool reports_fault = i == 0 && wraps && status->has_faults;
  if (reports_fault || (wraps && !wrap_atom(&position, i, host_index[i], box, lattice, wrapping, positions, velocities,
                                            groups, image_flags))) {
    atomic_max(bin_counts + 2 * grid.stored_bins + 2, 1);
    return;
  }
  bin_with_ghosts(i, position, i >= owned, box, lattice, grid, bin_counts, 0, 0);
}

// Returns the number of packed atoms, or -1 if they need more than `room` or count_in_bins has raised its flag.
DEVICE int packed_count_within(const int room, const BinLayout grid, GLOBAL const int* bin_starts) {
  const int count = bin_starts[2 * grid.stored_bins + 1];
  return count <= room && bin_starts[2 * grid.stored_bins + 3] == count ? count : -1;
}

// Gives each atom and periodic ghost a slot in its bin. `bin_starts` is the prefix sum of `bin_counts`.
KERNEL place_in_bins(const int owned, const int atoms, const int room, const BoxGeometry box, const Lattice lattice,
                     const BinLayout grid, GLOBAL const coord3* positions, GLOBAL int* bin_counts,
                     GLOBAL const int* bin_starts, GLOBAL Placement* placements) {
  const int i = thread_index();
  if (i < atoms && packed_count_within(room, grid, bin_starts) >= 0)
    bin_with_ghosts(i, positions[i], i >= owned, box, lattice, grid, bin_counts, bin_starts, placements);
}

// Orders each bin by the atoms' previous indices, and moves the atoms' data there. The periodic ghosts still name their
// atoms by those indices; link_ghosts mends that. The rest of the `room` is filled with ghosts that are in no bin. If
// the sort has failed, the atoms keep their order and the turn is halted.
KERNEL order_bins(const int owned, const int atoms, const int room, const Lattice lattice, const BinLayout grid,
                  GLOBAL const Placement* placements, GLOBAL const int* bin_starts, GLOBAL const int* types,
                  GLOBAL const coord3* old_positions, GLOBAL const accum3* old_velocities,
                  GLOBAL const int* old_host_index, GLOBAL coord3* positions, GLOBAL coord3* xhold,
                  GLOBAL accum3* velocities, GLOBAL int* host_index, GLOBAL PosType* postypes, GLOBAL int* new_index,
                  GLOBAL int2* periodic_ghosts, GLOBAL Bin* true_bins, GLOBAL OwnGhosts* own_ghosts,
                  GLOBAL Status* status, const int turn_slot) {
  const int slot = thread_index();
  if (slot >= room) return;
  const int packed_count = packed_count_within(room, grid, bin_starts);
  if (slot == 0) {
    status->packed_count = packed_count, status->sort_failed = packed_count < 0;
    if (packed_count < 0) status->halted[turn_slot] = 1;
  }
  const bool is_remote = slot >= owned && slot < atoms, is_placed = slot < packed_count && !is_remote;
  Placement own = {slot < atoms ? slot : 0, 0, 0};
  if (is_placed) own = placements[slot];
  const int begin = is_placed ? bin_starts[own.key] : slot, end = is_placed ? bin_starts[own.key + 1] : slot;
  int target = begin;
  for (int k = begin; k < end; ++k) {
    const Placement other = placements[k];
    target += other.atom < own.atom || (other.atom == own.atom && other.shift < own.shift);
  }

  const int host = old_host_index[own.atom];
  host_index[target] = host;
  if (target < atoms) {
    const coord3 position = old_positions[own.atom];
    positions[target] = xhold[target] = position;
    if (velocities && !is_remote) velocities[target] = old_velocities[own.atom];
    postypes[target] = make_postype(position, types[host] - 1);
    new_index[own.atom] = target;
    if (own_ghosts) own_ghosts[target].count = 0;
  } else {
    int2 ghost;
    ghost.x = own.atom, ghost.y = own.shift;
    periodic_ghosts[target - atoms] = ghost;
  }
#if FOLDED_BINS
  if (is_placed) true_bins[target] = bin_of(shifted(old_positions[own.atom], decode_shift(own.shift), lattice), grid);
#endif
}

// Points each periodic ghost at its atom's index after the sort, and gives it its PosType. Unless `own_ghosts` is null,
// the atom learns of the ghost too, in an order that makes no difference.
KERNEL link_ghosts(const int atoms, const int count, GLOBAL const int* new_index, GLOBAL int2* periodic_ghosts,
                   GLOBAL PosType* postypes, GLOBAL OwnGhosts* own_ghosts, GLOBAL const Status* status) {
  const int k = thread_index();
  if (k >= count) return;
  const int atom = periodic_ghosts[k].x = new_index[periodic_ghosts[k].x];
  const Shift s = decode_shift(periodic_ghosts[k].y);
  postypes[atoms + k] = shifted_postype(postypes[atom], s.a, s.b, s.c, BOX_OF(status)->periods.lattice);
  if (own_ghosts && atoms + k < status->packed_count)
    own_ghosts[atom].ghosts[atomic_add(&own_ghosts[atom].count, 1)] = own_ghost(atoms + k, s.a, s.b, s.c);
}
