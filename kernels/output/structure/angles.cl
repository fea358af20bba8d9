// Counts the angles between an atom's neighbors. The table has three sets of bits for each type: the histograms in
// which it can be the center, the first leg and the second. For each histogram, the numbers are both legs' inner and
// outer radii, squared and in units of LENGTH_UNIT^2.
//
// There is no room for all of an atom's neighbors. Each of its threads therefore goes through all of them, holds on to
// a few that are its own, and pairs those with the ones that follow. That is repeated until each has been held once.
#include "kernels/output/structure/counts.h"

#define LEGS_HELD 16

// Describes a neighbor. Bit k of `fits` says whether it can be that leg in histogram k.
typedef struct {
  accum3 direction;
  uint fits[2];
} Leg;

struct Visitor {
  Counter counter;
  NeighborHistograms p;
  GLOBAL const int* roles;
  GLOBAL const accum* radii;
  // This has a bit for each histogram that takes the central atom.
  uint histograms;
  // The first counts the legs of this round, and the second is the number of the next one to hold.
  int legs_met, next_to_hold;
  int held_count;
  Leg* held;
};

DEVICE void count_angle(const Visitor* visitor, const Leg a, const Leg b) {
  uint histograms = (a.fits[0] & b.fits[1]) | (a.fits[1] & b.fits[0]);
  if (histograms == 0) return;
  const accum one = 1;
  const accum cosine = a.direction.x * b.direction.x + a.direction.y * b.direction.y + a.direction.z * b.direction.z;
  const accum ordinate = visitor->p.bins_cosines ? cosine + 1 : acos(fmin(fmax(cosine, -one), one));
  const int bin = (int)(ordinate * visitor->p.bins_per_unit);
  if (bin >= visitor->p.bins) return;
  for (; histograms != 0; histograms &= histograms - 1) count_in_bin(visitor->counter, first_of(histograms), bin);
}

DEVICE void visit(Visitor* visitor, const Neighbor neighbor) {
  Leg leg;
#pragma unroll
  for (int side = 0; side < 2; ++side) {
    leg.fits[side] = visitor->histograms & visitor->roles[3 * neighbor.type + 1 + side];
    for (uint left = leg.fits[side]; left != 0; left &= left - 1) {
      GLOBAL const accum* shell = visitor->radii + 4 * first_of(left) + 2 * side;
      if (neighbor.distance_squared < shell[0] || neighbor.distance_squared > shell[1])
        leg.fits[side] &= ~(1u << first_of(left));
    }
  }
  if ((leg.fits[0] | leg.fits[1]) == 0 || neighbor.distance_squared == 0) return;
  leg.direction = direction_of(neighbor.separation);
  for (int k = 0; k < visitor->held_count; ++k) count_angle(visitor, visitor->held[k], leg);
  if (visitor->legs_met++ == visitor->next_to_hold && visitor->held_count < LEGS_HELD) {
    visitor->held[visitor->held_count++] = leg;
    visitor->next_to_hold += THREADS_PER_ATOM;
  }
}

DEVICE void analyse(const NeighborHistograms p, const Walk* walk, const Center center, const AnalysisArrays arrays,
                    LOCAL Scratch* scratch) {
  Leg held[LEGS_HELD];
  Visitor visitor;
  visitor.counter = start_counting(p, walk, center, arrays, scratch);
  visitor.p = p, visitor.held = held, visitor.next_to_hold = center.lane;
  visitor.roles = arrays.table, visitor.radii = arrays.numbers;
  visitor.histograms = center.is_selected ? visitor.roles[3 * type_of(center.postype)] : 0;
  bool has_more = visitor.histograms != 0;
  while (has_more) {
    visitor.legs_met = visitor.held_count = 0;
    walk_share(walk, center, 0, 1, &visitor);
    has_more = visitor.next_to_hold < visitor.legs_met;
  }
  finish_counting(visitor.counter);
}
