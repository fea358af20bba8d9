// Chooses, at a rebuild, the periodic image of each atom that a bonded term joins. As in LAMMPS, that is the ghost
// closest to the atom which owns the term, and it stays the same until the next rebuild however the term stretches.
#include "kernels/domain/box.h"
#include "kernels/forces/bonded/records.h"

// Returns the shift of that copy of `to`, among those that exist as ghosts or as the owned atom, which is closest to
// `from`. If there is none, it returns `best`.
DEVICE Shift closest_ghost(const coord3 from, const coord3 to, const bool is_owned, Shift best,
                           const BoxGeometry ghosts, const Lattice lattice) {
  const coord3 u = upright(to, ghosts);
  Span a = ghost_span(u.x, 0, ghosts, lattice), b = ghost_span(u.y, 1, ghosts, lattice);
  Span c = ghost_span(u.z, 2, ghosts, lattice);
  if (is_owned) a = with_zero(a), b = with_zero(b), c = with_zero(c);
  accum shortest = INFINITY;
  Shift s;
  for (s.c = c.first; s.c <= c.last; ++s.c) {
    for (s.b = b.first; s.b <= b.last; ++s.b) {
      for (s.a = a.first; s.a <= a.last; ++s.a) {
        const accum squared = squared_length(displacement(from, shifted(to, s, lattice)));
        if (squared < shortest) shortest = squared, best = s;
      }
    }
  }
  return best;
}

// Fills `places` with two sets of columns: each member's atom in the device's order, and the image of each other member
// as seen from member 1. `terms` is as for bonded_terms.
KERNEL choose_images(const ImageChoice choice, const Periods periods, const BoxGeometry ghosts, GLOBAL const int* terms,
                     GLOBAL const int* device_index, GLOBAL const coord3* xhold, GLOBAL int* places) {
  const int term = thread_index();
  if (term >= choice.terms) return;
  const int owner = choice.num_atoms == 2 ? 0 : 1,
            owner_index = device_index[terms[(int64)(1 + owner) * choice.terms + term]];
  const coord3 from = xhold[owner_index];
  places[(int64)owner * choice.terms + term] = owner_index;
  for (int k = 0; k < choice.num_atoms; ++k) {
    if (k == owner) continue;
    const int i = device_index[terms[(int64)(1 + k) * choice.terms + term]];
    const coord3 to = xhold[i];
    Shift s = nearest_shift(from, to, periods);
    if (owner_index < choice.owned &&
        squared_length(displacement(from, shifted(to, s, periods.lattice))) > choice.short_length_squared) {
      s = closest_ghost(from, to, i < choice.owned, s, ghosts, periods.lattice);
    }
    // A bond's owner is member 0, which sees the opposite of what member 1 sees.
    if (k == 1) s.a = -s.a, s.b = -s.b, s.c = -s.c;
    places[(int64)k * choice.terms + term] = i;
    places[(int64)(choice.num_atoms + max(k - 1, 0)) * choice.terms + term] = encode_shift(s);
  }
}
