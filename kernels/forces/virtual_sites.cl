// Virtual sites, such as TIP4P's M site: placing them, and handing their forces to the atoms that define them.
#include "kernels/atoms/postype.h"
#include "kernels/core/accum3.h"
#include "kernels/core/records.h"
#include "kernels/domain/box.h"
#include "kernels/domain/box_state.h"

// Finds where each atom's charge is. A virtual site lies `alpha.factor` of the way from its atom to the midpoint of its
// two other parents. For each atom, in the host's order, `links` holds those two parents; or -1 and the owned atom of
// whose site it is a parent; or -1 twice.
KERNEL place_virtual_sites(const int atoms, const Scale alpha, GLOBAL const Status* status, GLOBAL const int2* links,
                           GLOBAL const int* host_index, GLOBAL const int* device_index, GLOBAL const coord3* positions,
                           GLOBAL coord3* site_positions, GLOBAL PosType* postypes) {
  const int i = thread_index();
  if (i >= atoms) return;
  const int2 link = links[host_index[i]];
  coord3 position = positions[i];
  if (link.x >= 0) {
    const Periods periods = BOX_OF(status)->periods;
    const accum3 both = add_scaled(nearest_displacement(position, positions[device_index[link.x]], periods), 1,
                                   nearest_displacement(position, positions[device_index[link.y]], periods));
    position = moved_by(position, alpha.factor / 2, both);
  }
  site_positions[i] = position;
  postypes[i] = make_postype(position, 0);
}

// Divides what the owned atoms' charges have got, `width` numbers each, among their parent atoms. With a null
// `device_index`, both arrays are in the host's order.
KERNEL spread_to_parents(const int owned, const int atoms, const int width, const int adds, const Scale alpha,
                         GLOBAL const int2* links, GLOBAL const int* host_index, GLOBAL const int* device_index,
                         GLOBAL const accum* of_sites, GLOBAL accum* of_atoms) {
  const int i = thread_index();
  if (i >= atoms) return;
  const int2 link = links[device_index ? host_index[i] : i];
  const int oxygen = link.x >= 0 || link.y < 0 ? -1 : device_index ? device_index[link.y] : link.y;
  for (int k = 0; k < width; ++k) {
    accum sum = adds ? of_atoms[(int64)i * width + k] : 0;
    if (i < owned) sum += (link.x >= 0 ? 1 - alpha.factor : 1) * of_sites[(int64)i * width + k];
    if (oxygen >= 0) sum += alpha.factor / 2 * of_sites[(int64)oxygen * width + k];
    of_atoms[(int64)i * width + k] = sum;
  }
}
