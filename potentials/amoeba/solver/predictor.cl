// Guesses the dipoles as a weighted sum of those of earlier steps. The weights are fixed, or are those that best give
// the latest dipoles from the ones before. `history` has the latest dipoles of all IDs, then those of the step before,
// and so on.
#include "potentials/amoeba/rows.cl"

// A step that the later ones explain to within this share of its square is left out of the fit.
#define LEAST_PIVOT (sizeof(accum) == 4 ? ACCUM(1e-5) : ACCUM(1e-13))

KERNEL remember_dipoles(const AmoebaLaunch launch, GLOBAL const AmoebaProgress* progress, GLOBAL const SiteKind* kinds,
                        GLOBAL const Place* places, const int depth, GLOBAL Twin* history, GLOBAL const Twin* dipoles) {
  const int row = thread_index();
  if (row >= launch.rows || places[row].id == 0) return;
  GLOBAL Twin* own = history + places[row].id;
  for (int64 age = depth - 1; age > 0; --age) own[age * launch.ids] = own[(age - 1) * launch.ids];
  own[0] = dipoles[row];
}

// Each block takes the product of two steps' dipoles, for both sets.
KERNEL correlate_history(const AmoebaLaunch launch, GLOBAL const Twin* history, GLOBAL accum* products) {
  LOCAL_ARRAY accum scratch[BLOCK_SIZE];
  GLOBAL const Twin* first = history + (int64)(block_index() / (FITTED_STEPS + 1)) * launch.ids;
  GLOBAL const Twin* second = history + (int64)(block_index() % (FITTED_STEPS + 1)) * launch.ids;
  accum sums[2] = {0, 0};
  for (int id = local_index(); id < launch.ids; id += BLOCK_SIZE) {
    sums[0] += dot_product(widened(first[id].d), widened(second[id].d));
    sums[1] += dot_product(widened(first[id].p), widened(second[id].p));
  }
  store_block_results(sums, 2, 0, products, scratch);
}

// Solves one set's normal equations by Gauss and Jordan's elimination. Column 0 is their right-hand side.
DEVICE void fit_weights(GLOBAL const accum* products, accum* weights) {
  accum rows[FITTED_STEPS][FITTED_STEPS + 1];
  for (int k = 0; k < FITTED_STEPS; ++k) {
    for (int column = 0; column <= FITTED_STEPS; ++column)
      rows[k][column] = products[(k + 1) * (FITTED_STEPS + 1) + column];
  }
  for (int k = 0; k < FITTED_STEPS; ++k) {
    const accum pivot = rows[k][k + 1];
    const accum inverse = pivot > LEAST_PIVOT * products[(k + 1) * (FITTED_STEPS + 2)] ? 1 / pivot : 0;
    for (int column = 0; column <= FITTED_STEPS; ++column) rows[k][column] *= inverse;
    for (int other = 0; other < FITTED_STEPS; ++other) {
      const accum share = other == k ? 0 : rows[other][k + 1];
      for (int column = 0; column <= FITTED_STEPS; ++column) rows[other][column] -= share * rows[k][column];
    }
  }
  for (int k = 0; k < FITTED_STEPS; ++k) weights[k] = rows[k][0];
}

// Takes so many `steps`, with the `fixed` weights unless `products` is given.
KERNEL predict_dipoles(const AmoebaLaunch launch, GLOBAL const AmoebaProgress* progress, GLOBAL const SiteKind* kinds,
                       GLOBAL const Place* places, const int steps, GLOBAL const Twin* history,
                       GLOBAL const real* fixed, GLOBAL const accum* products, GLOBAL Twin* guess) {
  const int row = launch.first_row + thread_index();
  if (thread_index() >= launch.owned || progress->is_halted) return;
  accum fitted[2][FITTED_STEPS];
  for (int set = 0; set < 2 && products; ++set) fit_weights(products + set * GRAM_ENTRIES, fitted[set]);
  accum3 d = make_accum3(0, 0, 0), p = d;
  for (int age = 0; age < steps; ++age) {
    const Twin earlier = history[(int64)age * launch.ids + places[row].id];
    d = add_scaled(d, products ? fitted[0][age] : fixed[age], widened(earlier.d));
    p = add_scaled(p, products ? fitted[1][age] : fixed[age], widened(earlier.p));
  }
  guess[row] = make_twin(narrowed(d), narrowed(p));
}
