// pair_style table, with lookup, linear, spline or bitmap tables. The energy and the force over r are each a cubic on
// every interval of r^2. The intervals are equal or, if `bit_mask` is set, chosen by some bits of r^2 as a float. Then
// a third record holds the interval's start and inverse width.
// For bitmap tables: Wolff and Rudd, Comp Phys Comm, 120, 200-32 (1999).
SHARED_STRUCT(TableParameters) {
  real cutoff_squared, inner_squared, steps_per_square;
  int first_record, intervals;
  int bit_mask, bit_shift;
};

#ifdef DEVICE
#include "kernels/forces/pair/cubic_table.h"

typedef TableParameters PairParameters;

DEVICE PairTerm pair_term(const PairParameters p, const Pair pair) {
  if (pair.r_squared < p.inner_squared) raise_fault(pair.faults, FAULT_BELOW_TABLE, sqrt(pair.r_squared) * LENGTH_UNIT);
  TablePlace place = table_place((pair.r_squared - p.inner_squared) * p.steps_per_square, p.intervals);
  if (p.bit_mask != 0) {
    const float unscaled = (float)pair.r_squared * LENGTH_UNIT * LENGTH_UNIT;
    place.interval = (as_int(unscaled) & p.bit_mask) >> p.bit_shift;
    const real4 span = pair.tables[p.first_record + 2 * p.intervals + place.interval];
    place.fraction = ((float)pair.r_squared - span.x) * span.y;
  }
  return pair_term_of(look_up(pair.tables, p.first_record, place).value,
                      look_up(pair.tables, p.first_record + p.intervals, place).value);
}
#endif
