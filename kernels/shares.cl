// Adding up what other atoms or terms hand to each atom. Atoms' tallies are in the host's order.
#include "kernels/box.h"
#include "kernels/site.h"
#include "kernels/vectors.h"

// An atom's slots run from its start to the next atom's; see bonded_loop.cl.
KERNEL collect_shares(const int atoms, const int adds, GLOBAL const int* host_index, GLOBAL const int* starts,
                      GLOBAL const Vector* shares, GLOBAL const accum* tally_shares, GLOBAL Vector* forces,
                      GLOBAL accum* atom_tallies) {
  const int i = thread_index();
  if (i >= atoms) return;
  const int atom = host_index[i], first = starts[atom], end = starts[atom + 1];
  if (first < end || !adds) {
    Vector force = adds ? forces[i] : vector(0, 0, 0);
#pragma unroll 4
    for (int slot = first; slot < end; ++slot) force = add_scaled(force, 1, shares[slot]);
    forces[i] = force;
  }
  for (int column = 0; column < TALLY_COUNT && tally_shares; ++column) {
    accum sum = 0;
    for (int slot = first; slot < end; ++slot) sum += tally_shares[(int64)slot * TALLY_COUNT + column];
    atom_tallies[(int64)atom * TALLY_COUNT + column] = sum;
  }
}

// A displaced charge lies `share.factor` of the way from its atom to the midpoint of two carriers. For each atom, in
// the host's order, `links` holds its two carriers, or -1 and the owned atom whose charge it helps to carry, or -1
// twice.
KERNEL displace_charges(const int atoms, const Scale share, const Periods periods, GLOBAL const int2* links,
                        GLOBAL const int* host_index, GLOBAL const int* device_index, GLOBAL const Point* positions,
                        GLOBAL Point* displaced, GLOBAL Site* sites) {
  const int i = thread_index();
  if (i >= atoms) return;
  const int2 link = links[host_index[i]];
  Point position = positions[i];
  if (link.x >= 0) {
    const Vector both = add_scaled(nearest_displacement(position, positions[device_index[link.x]], periods), 1,
                                   nearest_displacement(position, positions[device_index[link.y]], periods));
    position = moved_by(position, share.factor / 2, both);
  }
  displaced[i] = position;
  sites[i] = make_site(position, 0);
}

// Divides what the owned atoms' charges have got, `width` numbers each, among the atoms that carry them. With a null
// `device_index`, both arrays are in the host's order.
KERNEL share_among_carriers(const int owned, const int atoms, const int width, const int adds, const Scale share,
                            GLOBAL const int2* links, GLOBAL const int* host_index, GLOBAL const int* device_index,
                            GLOBAL const accum* of_charges, GLOBAL accum* of_atoms) {
  const int i = thread_index();
  if (i >= atoms) return;
  const int2 link = links[device_index ? host_index[i] : i];
  const int carried = link.x >= 0 || link.y < 0 ? -1 : device_index ? device_index[link.y] : link.y;
  for (int k = 0; k < width; ++k) {
    accum sum = adds ? of_atoms[(int64)i * width + k] : 0;
    if (i < owned) sum += (link.x >= 0 ? 1 - share.factor : 1) * of_charges[(int64)i * width + k];
    if (carried >= 0) sum += share.factor / 2 * of_charges[(int64)carried * width + k];
    of_atoms[(int64)i * width + k] = sum;
  }
}
