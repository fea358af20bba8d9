// The bispectrum, which only the models that are not linear need:
//   B_(j1 j2 j) = sum over m and m' of conj(u^j_mm') z^j_(j1 j2, m m')
#include "potentials/snap/contraction/coupling.cl"

// Holds the components of one j1 and j2, for all j.
typedef struct {
  accum b[DEGREES];
  // This is the channel of u^j.
  GLOBAL const Complex* u;
} Components;

DEVICE void take_item(Components* sums, const int top, const SnapSection section, const Walk* walk) {
  real overlaps[DEGREES];
#pragma unroll
  for (int k = 0; k < DEGREES; ++k) overlaps[k] = 0;
#pragma unroll
  for (int column = 0; column <= TWOJMAX; ++column) {
    const Coupled c = coupled(top, column, section, walk);
#pragma unroll
    for (int k = 0; k < DEGREES; ++k) {
      if (!has_column(top, section, k, column)) continue;
      // A j without this m has the weight 0, so any row serves.
      const int j = top - 2 * k;
      const Complex u = sums->u[entry_of(j, max(j - walk->item.m, 0) / 2, column - k) * SNAP_TILE];
      overlaps[k] += u.re * c.z[k].re + u.im * c.z[k].im;
    }
  }
#pragma unroll
  for (int k = 0; k < DEGREES; ++k) {
    if (has_degree(top, section, k)) sums->b[k] += walk->weights[walk->index * DEGREES + k] * overlaps[k];
  }
}

DEVICE void add_items(Components* sums, const int top, Walk* walk){WALK_ITEMS}

// Fills in the first rows of `values`. A task has all items of one section and of three channels, and the `components`
// of its first item say which rows it writes.
KERNEL snap_bispectrum(const SnapLaunch launch, const int first_task, GLOBAL const SnapTask* tasks,
                       GLOBAL const SnapSection* sections, GLOBAL const real* coefficients, GLOBAL const int4* items,
                       GLOBAL const real* weights, GLOBAL const int* components, GLOBAL const int* elements,
                       GLOBAL const Complex* u, GLOBAL accum* values, GLOBAL const Status* status) {
  const Place place = place_of_thread(launch, status);
  if (!place.is_active || elements[place.atom] == SNAP_NONE) return;
  const SnapTask task = tasks[first_task + place.task];
  GLOBAL const Complex* own = u + first_row_of(place.atom, launch.channels * ENTRIES);
  Walk walk = {sections,   coefficients, items,           weights,
               components, own,          task.first_item, item_at(items, task.first_item)};
  Components sums = {{0}, own + task.channel * ENTRIES * SNAP_TILE};
  if (has_parity_of_twojmax(walk.item.m)) {
    add_items(&sums, TWOJMAX, &walk);
  } else {
    add_items(&sums, TWOJMAX - 1, &walk);
  }
#pragma unroll
  for (int k = 0; k < DEGREES; ++k) {
    const int component = components[task.first_item * DEGREES + k];
    if (component != SNAP_NONE) values[first_row_of(place.atom, launch.value_rows) + component * SNAP_TILE] = sums.b[k];
  }
}
