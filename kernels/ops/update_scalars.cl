// Finishes the sums of earlier launches, and takes the scalars through a sequence of operations, in one block. The
// files of the operations come before this one, and the host defines
//   SUM_COUNT, MAXIMA             how many sums they take in all, and which of those are maxima
//   FOR_EACH_STATE(X)             X(type, index) for each struct of scalars that they change
//   CHANGES_BOX                   whether one changes the box
//   SCALAR_PARAMS                 the members that hold their parameters
//   SCALAR_INPUTS, SCALAR_CALLS   the calls of add_rows, and those of the operations
#include "kernels/core/lanes.h"
#include "kernels/ops/scene.h"

typedef struct {
  PARAMS_MEMBER(ScalarLaunch, launch)
  SCALAR_PARAMS
} ScalarParams;

#define ROWS_AT_ONCE 4

// Adds this thread's part of `count` columns, from `first` on, to the sums from `target` on.
DEVICE void add_rows(accum* sums, const int target, const int first, const int count, GLOBAL const accum* columns,
                     const int rows) {
#pragma unroll 1
  for (int start = local_index(); start < rows; start += ROWS_AT_ONCE * BLOCK_SIZE) {
#pragma unroll
    for (int row = start, n = 0; n < ROWS_AT_ONCE; ++n, row += BLOCK_SIZE) {
#pragma unroll
      for (int k = 0; k < count; ++k) {
        const bool is_maximum = MAXIMA >> (target + k) & 1;
        const accum value = row < rows ? columns[(first + k) * rows + row] : neutral_value(is_maximum);
        sums[target + k] = combined(sums[target + k], value, is_maximum);
      }
    }
  }
}

// One thread would wait for each number in turn, so the block keeps the scalars in local memory for it. They pass
// through registers, so that all loads are in flight together with those of the sums.
#define WORDS_OF(Type) ((int)(sizeof(Type) / sizeof(int64)))
#define FOR_OWN_WORDS(Type)                                                             \
  _Pragma("unroll") for (int n = 0, k = local_index(); n * BLOCK_SIZE < WORDS_OF(Type); \
                         ++n, k += BLOCK_SIZE) if (k < WORDS_OF(Type))
#define STORED(index) SCALARS_AT(int64, status, index < 0 ? 0 : params.launch.offsets[index < 0 ? 0 : index])
#define FETCH(Type, name, index)                          \
  LOCAL_ARRAY Type name;                                  \
  int64 words_of_##name[WORDS_OF(Type) / BLOCK_SIZE + 1]; \
  FOR_OWN_WORDS(Type) words_of_##name[n] = STORED(index)[k];
#define SHARE(Type, name) FOR_OWN_WORDS(Type)((LOCAL int64*)&name)[k] = words_of_##name[n];
#define STORE(Type, name, index) FOR_OWN_WORDS(Type) STORED(index)[k] = ((LOCAL int64*)&name)[k];
#define FETCH_STATE(Type, index) FETCH(Type, state##index, index)
#define SHARE_STATE(Type, index) SHARE(Type, state##index)
#define STORE_STATE(Type, index) STORE(Type, state##index, index)

// Has the first `threads` threads call an operation, and the rest wait for it.
#define CALL_ON(threads, call)                 \
  if (local_index() < (threads) && runs) call; \
  block_barrier();

KERNEL update_scalars(const ScalarParams params, GLOBAL Status* status, GLOBAL const accum* input0,
                      GLOBAL const accum* input1, GLOBAL const accum* input2, GLOBAL const accum* input3,
                      GLOBAL const accum* input4, GLOBAL const accum* input5, GLOBAL const accum* input6,
                      GLOBAL const accum* input7, GLOBAL const accum* input8, GLOBAL const accum* input9,
                      GLOBAL const accum* input10, GLOBAL const accum* input11, GLOBAL const accum* input12,
                      GLOBAL const accum* input13, GLOBAL const accum* input14, GLOBAL const accum* input15) {
  LOCAL_ARRAY accum scratch[BLOCK_SIZE];
  LOCAL_ARRAY accum totals[SUM_COUNT + 1];
  const int slot = params.launch.slot;
  const bool runs = !is_halted(status, slot);
  const uint turn = status->turns[slot];
  FETCH(BoxState, box, -1)
  FOR_EACH_STATE(FETCH_STATE)

  accum sums[SUM_COUNT + 1];
#pragma unroll
  for (int k = 0; k < SUM_COUNT; ++k) sums[k] = neutral_value(MAXIMA >> k & 1);
  SCALAR_INPUTS
  if (may_leave(status, slot)) return;
  SHARE(BoxState, box)
  FOR_EACH_STATE(SHARE_STATE)
  REDUCE_BLOCK(sums, SUM_COUNT, MAXIMA, true, totals, 1, scratch);
  block_barrier();

  Scene scene = {totals, &box.bounds, turn, fault_source(status, slot, -1, -1)};
  SCALAR_CALLS
  FOR_EACH_STATE(STORE_STATE)
#if CHANGES_BOX
  CALL_ON(1, complete_box(&box))
  STORE(BoxState, box, -1)
#endif
}
