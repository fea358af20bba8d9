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

// Adds this thread's part of `count` columns, from `first` on, to the sums from `target` on.
DEVICE void add_rows(accum* sums, const int target, const int first, const int count, GLOBAL const accum* columns,
                     const int rows) {
#pragma unroll 4
  for (int row = local_index(); row < rows; row += BLOCK_SIZE) {
#pragma unroll
    for (int k = 0; k < count; ++k)
      sums[target + k] = combined(sums[target + k], columns[(first + k) * rows + row], MAXIMA >> (target + k) & 1);
  }
}

// One thread would wait for each number in turn, so the block keeps the scalars in local memory for it.
#define COPY_SCALARS(to, from, Type) \
  for (int k = local_index(); k < (int)(sizeof(Type) / sizeof(int64)); k += BLOCK_SIZE) (to)[k] = (from)[k];
#define DECLARE_STATE(Type, index) LOCAL_ARRAY Type state##index;
#define STORED_STATE(index) SCALARS_AT(int64, status, params.launch.offsets[index])
#define LOAD_STATE(Type, index) COPY_SCALARS((LOCAL int64*)&state##index, STORED_STATE(index), Type)
#define STORE_STATE(Type, index) COPY_SCALARS(STORED_STATE(index), (LOCAL int64*)&state##index, Type)

KERNEL update_scalars(const ScalarParams params, GLOBAL Status* status, GLOBAL const accum* input0,
                      GLOBAL const accum* input1, GLOBAL const accum* input2, GLOBAL const accum* input3,
                      GLOBAL const accum* input4, GLOBAL const accum* input5, GLOBAL const accum* input6,
                      GLOBAL const accum* input7, GLOBAL const accum* input8, GLOBAL const accum* input9,
                      GLOBAL const accum* input10, GLOBAL const accum* input11, GLOBAL const accum* input12,
                      GLOBAL const accum* input13, GLOBAL const accum* input14, GLOBAL const accum* input15) {
  LOCAL_ARRAY accum scratch[BLOCK_SIZE];
  LOCAL_ARRAY accum totals[SUM_COUNT + 1];
  LOCAL_ARRAY BoxState box;
  FOR_EACH_STATE(DECLARE_STATE)
  const int slot = params.launch.slot;
  const bool runs = !is_halted(status, slot);
  const uint turn = status->turns[slot];
  COPY_SCALARS((LOCAL int64*)&box, SCALARS_AT(int64, status, 0), BoxState)
  FOR_EACH_STATE(LOAD_STATE)

  accum sums[SUM_COUNT + 1];
#pragma unroll
  for (int k = 0; k < SUM_COUNT; ++k) sums[k] = neutral_value(MAXIMA >> k & 1);
  SCALAR_INPUTS
  REDUCE_BLOCK(sums, SUM_COUNT, MAXIMA, true, totals, 1, scratch);
  block_barrier();

  if (local_index() == 0 && runs) {
    Scene scene = {totals, &box.bounds, turn, fault_source(status, slot, -1, -1)};
    SCALAR_CALLS
    if (CHANGES_BOX) complete_box(&box);
  }
  block_barrier();
  if (CHANGES_BOX) COPY_SCALARS(SCALARS_AT(int64, status, 0), (LOCAL int64*)&box, BoxState)
  FOR_EACH_STATE(STORE_STATE)
}
