// Appends results to the sample log; see lib/output/sample_log.h.
#include "kernels/core/lanes.h"
#include "kernels/core/status.h"
#include "kernels/output/records.h"

DEVICE GLOBAL uint* start_of_entry(const LogPlace place, GLOBAL uint* log) {
  const uint start = place.starts_log ? LOG_HEADER_WORDS : log[place.cursor];
  if (thread_index() == 0) log[1 - place.cursor] = start + place.words;
  return log + start;
}

// Each block finishes one column, which gets two words in every precision.
KERNEL log_sums(const LogPlace place, const LoggedSums sums, GLOBAL const Status* status, GLOBAL const accum* input0,
                GLOBAL const accum* input1, GLOBAL const accum* input2, GLOBAL const accum* input3,
                GLOBAL const accum* input4, GLOBAL const accum* input5, GLOBAL const accum* input6,
                GLOBAL const accum* input7, GLOBAL uint* log) {
  LOCAL_ARRAY accum scratch[BLOCK_SIZE];
  GLOBAL const accum* const inputs[LOG_INPUTS] = {input0, input1, input2, input3, input4, input5, input6, input7};
  GLOBAL const accum* column = input0;
  int rows = 0;
  bool is_maximum = false;
#pragma unroll
  for (int k = 0; k < LOG_INPUTS; ++k) {
    const int index = block_index() - (k > 0 ? sums.end[k > 0 ? k - 1 : 0] : 0);
    if (index < 0 || block_index() >= sums.end[k]) continue;
    rows = sums.rows[k];
    column = inputs[k] + (int64)(sums.first[k] + index) * rows;
    is_maximum = sums.maxima[k] >> index & 1;
  }
  accum value = neutral_value(is_maximum);
#pragma unroll 8
  for (int row = local_index(); row < rows; row += BLOCK_SIZE) value = combined(value, column[row], is_maximum);
  value = lane_result(value, is_maximum, BLOCK_SIZE, scratch);
  if (local_index() == 0 && !is_halted(status, place.slot))
    *(GLOBAL accum*)(start_of_entry(place, log) + 2 * block_index()) = value;
}

// Each thread copies one word.
KERNEL log_words(const LogPlace place, const int count, GLOBAL const Status* status, GLOBAL const uint* words,
                 GLOBAL uint* log) {
  const int i = thread_index();
  if (i < count && !is_halted(status, place.slot)) start_of_entry(place, log)[i] = words[i];
}
