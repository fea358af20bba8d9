// The adjoint of the expansion, with which a force costs no more than a U-function:
//   y^j = dE/du^j = sum over j1 and j2 of beta_(j1 j2 j) z^j_(j1 j2)
#include "potentials/snap/contraction/coupling.cl"

// Holds the rows with one m, for all j. Each is padded on both sides to the length of the longest.
typedef struct {
  Complex y[DEGREES][TWOJMAX + 1];
  // A linear model has its slopes in the weights instead.
  GLOBAL const accum* beta;
} AdjointRows;

DEVICE void take_item(AdjointRows* sums, const int top, const SnapSection section, const Walk* walk) {
  real weights[DEGREES];
#pragma unroll
  for (int k = 0; k < DEGREES; ++k) {
    weights[k] = has_degree(top, section, k) ? walk->weights[walk->index * DEGREES + k] : 0;
    if (!IS_LINEAR && has_degree(top, section, k))
      weights[k] *= (real)sums->beta[max(walk->components[walk->index * DEGREES + k], 0) * SNAP_TILE];
  }
#pragma unroll
  for (int column = 0; column <= TWOJMAX; ++column) {
    const Coupled c = coupled(top, column, section, walk);
#pragma unroll
    for (int k = 0; k < DEGREES; ++k) {
      if (has_column(top, section, k, column))
        sums->y[k][column] = complex_plus(sums->y[k][column], weights[k], c.z[k]);
    }
  }
}

// Returns whether u^j with j = top - 2 k has a row for this m, and an entry in this column of its own.
DEVICE bool has_entry(const int top, const int m, const int k, const int column) {
  return column <= top - 2 * k && m <= top - 2 * k;
}
DEVICE int entry_for(const int top, const int m, const int k, const int column) {
  return entry_of(top - 2 * k, (top - m) / 2 - k, column);
}
#define FOR_EACH_ENTRY(k, column)                     \
  _Pragma("unroll") for (int k = 0; k < DEGREES; ++k) \
      _Pragma("unroll") for (int column = 0; column <= TWOJMAX; ++column) if (has_entry(top, m, k, column))

// Carries out a task on one channel of `y`. Unless `u` is null it is that channel, and the task's part of y . u is
// returned.
DEVICE accum adjoint_rows(const int top, const int m, Walk* walk, GLOBAL const accum* beta, GLOBAL Complex* y,
                          GLOBAL const Complex* u) {
  AdjointRows rows;
  AdjointRows* sums = &rows;
  rows.beta = beta;
#pragma unroll
  for (int k = 0; k < DEGREES * (TWOJMAX + 1); ++k) rows.y[k % DEGREES][k / DEGREES] = make_complex(0, 0);
  if (!IS_FIRST_PASS) {
    FOR_EACH_ENTRY(k, column) rows.y[k][column + k] = y[entry_for(top, m, k, column) * SNAP_TILE];
  }
  WALK_ITEMS
  accum overlap = 0;
  if (IS_LAST_PASS && IS_LINEAR && u) {
    FOR_EACH_ENTRY(k, column) {
      const Complex entry = u[entry_for(top, m, k, column) * SNAP_TILE], slope = rows.y[k][column + k];
      overlap += slope.re * entry.re + slope.im * entry.im;
    }
  }
  FOR_EACH_ENTRY(k, column) {
    const int entry = entry_for(top, m, k, column);
    y[entry * SNAP_TILE] = complex_scaled(IS_LAST_PASS ? norms[entry] : 1, rows.y[k][column + k]);
  }
  return overlap;
}

// Adds one pass's sections to each share of `y`, which ends up times the norms. A linear model's energy is a cubic form
// in u, and so a third of y . u. Each task leaves its part of that among the `values`, unless those are null.
KERNEL snap_adjoint(const SnapLaunch launch, const int first_task, GLOBAL const SnapTask* tasks,
                    GLOBAL const SnapSection* sections, GLOBAL const real* coefficients, GLOBAL const int4* items,
                    GLOBAL const real* weights, GLOBAL const int* components, GLOBAL const int* elements,
                    GLOBAL const Complex* u, GLOBAL Complex* y, GLOBAL accum* values, GLOBAL const Status* status) {
  const Place place = place_of_thread(launch, status);
  if (!place.is_active || elements[place.atom] == SNAP_NONE) return;
  const SnapTask task = tasks[first_task + place.task];
  const int rows = launch.channels * ENTRIES, first_value = first_row_of(place.atom, launch.value_rows);
  Walk walk = {sections,        coefficients,
               items,           weights + (IS_LINEAR ? elements[place.atom] * launch.items * DEGREES : 0),
               components,      u + first_row_of(place.atom, rows),
               task.first_item, item_at(items, task.first_item)};
  const int channel = task.channel * ENTRIES * SNAP_TILE;
  GLOBAL Complex* own_y = y + first_row_of(place.atom, launch.shares * rows) + task.share * rows * SNAP_TILE + channel;
  GLOBAL const Complex* own_u = values ? walk.u + channel : 0;
  GLOBAL const accum* beta = IS_LINEAR ? 0 : values + first_value + launch.beta_row * SNAP_TILE;
  const accum overlap = has_parity_of_twojmax(task.m) ? adjoint_rows(TWOJMAX, task.m, &walk, beta, own_y, own_u)
                                                      : adjoint_rows(TWOJMAX - 1, task.m, &walk, beta, own_y, own_u);
  const int part = (task.m * launch.channels + task.channel) * launch.shares + task.share;
  if (IS_LAST_PASS && IS_LINEAR && values) values[first_value + part * SNAP_TILE] = overlap * (ACCUM(1.0) / 3);
}
