// What the k-space sums share in finding the interaction between two groups; see KSpaceForce::sum_between.
#pragma once

#include "kernels/forces/group_records.h"
#include "kernels/forces/kspace/kvectors.h"

// Fills in what one k-vector and its opposite give, in the host's units. The structure factors
// are sums of q exp(-i k.r) over the CHARGE_SETS, as real and imaginary parts, and `response` is phi(k).
DEVICE void interact_by_kvector(accum* interaction, const accum* factors, const accum response, const accum3 k,
                                const KSpaceLaunch launch) {
  const accum in_phase = factors[0] * factors[2] + factors[1] * factors[3];
  const accum push = 2 * response / launch.length_unit * (factors[0] * factors[3] - factors[1] * factors[2]);
  interaction[0] = response * (2 * in_phase - (factors[4] * factors[4] + factors[5] * factors[5]));
  interaction[1] = push * k.x, interaction[2] = push * k.y, interaction[3] = push * k.z;
}
