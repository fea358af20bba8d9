// Copies the network's stronger bonds into rows for the host.
#include "potentials/reaxff/lone_pairs.cl"

// Gives each owned atom a row in both arrays, in the host's order, with room for `width` bonds of at least this order.
// `integers` gets their count, which may be larger, and their partners' IDs. `numbers` gets the sum of all orders and
// the lone pairs, and then each bond's order and arm.
KERNEL list_bonds(const ReaxLaunch launch, const Scale least_order, const int width, GLOBAL const real* tables,
                  GLOBAL const Site* sites, GLOBAL const Bond* bonds, GLOBAL const int* host_index,
                  GLOBAL int* integers, GLOBAL real* numbers) {
  const int i = thread_index();
  if (i >= launch.owned) return;
  const Site site = sites[i];
  integers += (int64)host_index[i] * (1 + width), numbers += (int64)host_index[i] * (2 + 4 * width);
  numbers[0] = site.total;
  numbers[1] = site.element != NO_REAX_ELEMENT
                   ? most_lone_pairs(element_at(tables, site.element)) - site.missing_pairs.value
                   : 0;
  int count = 0;
  for (int slot = 0; slot < site.count; ++slot) {
    const Bond bond = bonds[place_of(launch, i, slot)];
    if (bond.order < least_order.factor || bond.order == 0 || ++count > width) continue;
    const real3 arm = arm_of(bond);
    GLOBAL real* own = numbers + 4 * count - 2;
    integers[count] = sites[row_of(launch, partner_of(bond))].id;
    own[0] = bond.order, own[1] = arm.x, own[2] = arm.y, own[3] = arm.z;
  }
  integers[0] = count;
}
