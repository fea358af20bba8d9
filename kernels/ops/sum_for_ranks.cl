// Finishes this rank's part of the sums that a launch of update_scalars takes, in one block.
#include "kernels/ops/records.h"
#include "kernels/ops/sum_inputs.h"

typedef struct {
  PARAMS_MEMBER(ScalarLaunch, launch)
} SumParams;

KERNEL sum_for_ranks(const SumParams params, GLOBAL accum* totals, GLOBAL const accum* input0,
                     GLOBAL const accum* input1, GLOBAL const accum* input2, GLOBAL const accum* input3,
                     GLOBAL const accum* input4, GLOBAL const accum* input5, GLOBAL const accum* input6,
                     GLOBAL const accum* input7, GLOBAL const accum* input8, GLOBAL const accum* input9,
                     GLOBAL const accum* input10, GLOBAL const accum* input11, GLOBAL const accum* input12,
                     GLOBAL const accum* input13, GLOBAL const accum* input14, GLOBAL const accum* input15) {
  LOCAL_ARRAY accum scratch[BLOCK_SIZE];
  TAKE_INPUTS()
  REDUCE_BLOCK(sums, SUM_COUNT, MAXIMA, true, totals, 1, scratch);
}
