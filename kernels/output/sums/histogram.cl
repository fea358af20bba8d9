// Builds up a histogram; see lib/output/sums/histogram.h. Each block has a row of its own, and each number in a row
// belongs to one thread. So no atomics are needed, and weights are added in a fixed order.
#include "kernels/core/lanes.h"
#include "kernels/core/status.h"
#include "kernels/output/sums/histogram_records.h"

DEVICE int histogram_bin(const HistogramLaunch p, const accum value) {
  if (value >= p.low && value <= p.high)
    return min((int)((value - p.low) * p.inverse_width) + (p.beyond == BEYOND_EXTRA), p.bins - 1);
  if (p.beyond == BEYOND_IGNORE || isnan(value)) return p.bins + HISTOGRAM_MISSING;
  return value < p.low ? 0 : p.bins - 1;
}

// `values` and `groups` are in the host's order.
KERNEL add_to_histogram(const HistogramLaunch p, GLOBAL const accum* values, GLOBAL const int* groups,
                        GLOBAL const Status* status, GLOBAL accum* rows) {
  LOCAL_ARRAY int tile_bins[BLOCK_SIZE];
  LOCAL_ARRAY accum tile_weights[BLOCK_SIZE];
  const int thread = local_index();
  const bool is_running = !is_halted(status, p.slot);
  GLOBAL accum* row = rows + (int64)block_index() * (p.bins + HISTOGRAM_EXTRAS);
  for (int bin = thread; is_running && p.starts_over && bin <= p.bins + HISTOGRAM_MISSING; bin += BLOCK_SIZE)
    row[bin] = 0;

  const int per_atom = p.is_weighted ? 1 : p.columns;
  const int64 entries = is_running ? (int64)p.atoms * per_atom : 0;
  accum minus_least = -INFINITY, greatest = -INFINITY;
  // A thread keeps its last bin's sum at hand, since it seldom owns more than one.
  int open_bin = -1;
  accum open_sum = 0;
  int64 first = (int64)block_index() * BLOCK_SIZE;
  do {
    const int64 entry = first + thread;
    tile_bins[thread] = -1;
    if (entry < entries && (p.group_bits == 0 || (groups[entry / per_atom] & p.group_bits) != 0)) {
      const accum value = values[p.is_weighted ? 2 * entry : entry];
      minus_least = fmax(minus_least, -value), greatest = fmax(greatest, value);
      tile_bins[thread] = histogram_bin(p, value);
      tile_weights[thread] = p.is_weighted ? values[2 * entry + 1] : 1;
    }
    block_barrier();
#pragma unroll 8
    for (int k = 0; k < BLOCK_SIZE; ++k) {
      const int bin = tile_bins[k];
      if (bin % BLOCK_SIZE != thread) continue;
      if (bin != open_bin && open_bin >= 0) row[open_bin] += open_sum, open_sum = 0;
      open_bin = bin;
      open_sum += tile_weights[k];
    }
    block_barrier();
    first += (int64)block_count() * BLOCK_SIZE;
  } while (first < entries);
  if (open_bin >= 0) row[open_bin] += open_sum;

  minus_least = lane_result(minus_least, /*is_maximum=*/true, BLOCK_SIZE, tile_weights);
  greatest = lane_result(greatest, /*is_maximum=*/true, BLOCK_SIZE, tile_weights);
  if (thread == 0 && is_running) {
    GLOBAL accum* extras = row + p.bins;
    extras[HISTOGRAM_LEAST] = p.starts_over ? minus_least : fmax(extras[HISTOGRAM_LEAST], minus_least);
    extras[HISTOGRAM_GREATEST] = p.starts_over ? greatest : fmax(extras[HISTOGRAM_GREATEST], greatest);
  }
}

// Each thread combines one number of all rows.
KERNEL combine_histogram_rows(const int bins, const int row_count, GLOBAL const accum* rows, GLOBAL accum* totals) {
  const int k = thread_index(), width = bins + HISTOGRAM_EXTRAS;
  if (k >= width) return;
  const bool is_maximum = k > bins + HISTOGRAM_MISSING;
  accum total = neutral_value(is_maximum);
#pragma unroll 8
  for (int row = 0; row < row_count; ++row) total = combined(total, rows[(int64)row * width + k], is_maximum);
  totals[k] = total;
}
