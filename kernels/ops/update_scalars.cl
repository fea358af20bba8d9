// Finishes the sums of earlier launches, and takes the scalars through a sequence of operations, in one block. The
// files of the operations come before this one. The host defines what sum_inputs.h needs, and
//   FOR_EACH_STATE(X)             X(type, index) for each struct of scalars that they change
//   CHANGES_BOX                   whether one changes the box
//   SCALAR_PARAMS                 the members that hold their parameters
//   SCALAR_CALLS                  the calls of the operations
#include "kernels/ops/scene.h"
#include "kernels/ops/sum_inputs.h"

typedef struct {
  PARAMS_MEMBER(ScalarLaunch, launch)
  SCALAR_PARAMS
} ScalarParams;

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

  TAKE_INPUTS()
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
