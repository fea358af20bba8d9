// What one pair of atoms does: cutoffs, special-bond weights, and the sum of the formulas, which come before this file.
#pragma once

#include "kernels/pair_parameters.h"
#include "kernels/site.h"

typedef struct {
  GLOBAL const Site* sites;
  GLOBAL const uint4* list;
  GLOBAL const int* counts;
  GLOBAL const VaryingWords* parameters;
  GLOBAL const real4* tables;
  GLOBAL const real* field;
  GLOBAL FaultLog* faults;
  GLOBAL const real* charges;
  // Where DISPLACED charges sit.
  GLOBAL const Site* charge_sites;
  GLOBAL const real4* states;
  GLOBAL const Movement* movements;
} PairInputs;

typedef struct {
  Site site, charge_site;
  real field;
  Partner traits;
  int index;
} PairEnd;

DEVICE PairEnd pair_end(const uint i, const PairInputs in) {
  PairEnd end = {in.sites[i],
                 DISPLACED ? in.charge_sites[i] : in.sites[i],
                 READS_FIELD ? in.field[i] : 0,
                 {{0, 0, 0, 0}, {0, 0, 0}, 0, HAS_COULOMB ? in.charges[i] : 0},
                 (int)i};
  if (READS_STATES) end.traits.state = in.states[i];
  if (READS_VELOCITIES) {
    const Movement movement = in.movements[i];
    end.traits.velocity = movement.velocity, end.traits.id = movement.id;
  }
  return end;
}

// The force is on the center, in energy per length unit.
typedef struct {
  Triple separation, force;
  real energy, coulomb_energy;
  Triple by_product;
} PairResult;

typedef struct {
  real main, coulomb;
} Weights;

// Indexing the arrays would move the launch record out of constant memory.
DEVICE Weights weights_of(const uint level, const PairLaunch launch) {
  const Weights low = {level & 1 ? launch.special_weight[0] : 1, level & 1 ? launch.coulomb_weight[0] : 1};
  const Weights high = {level & 1 ? launch.special_weight[2] : launch.special_weight[1],
                        level & 1 ? launch.coulomb_weight[2] : launch.coulomb_weight[1]};
  const Weights weights = {level & 2 ? high.main : low.main, level & 2 ? high.coulomb : low.coulomb};
  return weights;
}

// The value or 0. Left to itself, NVIDIA's compiler branches around long formulas, though some lane always needs them.
DEVICE real kept_if(const bool condition, const real value) {
#if INLINE_PTX && HAS_COULOMB && !defined(_DOUBLE_DOUBLE)
  real result;
  asm("{ .reg .pred p; setp.ne.u32 p, %2, 0; selp.f32 %0, %1, 0f00000000, p; }"
      : "=f"(result)
      : "f"(value), "r"((uint)condition));
  return result;
#else
  return condition ? value : 0;
#endif
}

// Nothing unless the pair `is_listed`. There is no branch, so that the loads of several pairs overlap.
DEVICE PairResult pair_between(const PairEnd center, const PairEnd neighbor, const bool is_listed, const uint level,
                               const PairRecord uniform, const PairInputs in, const PairLaunch launch) {
  const PairRecord p =
      record_of(uniform, in.parameters + (uint)(type_of(center.site) * launch.types + type_of(neighbor.site)));
  const Weights weights = weights_of(level, launch);
  Triple d = separation(center.site, neighbor.site);
  const real r_squared = squared_distance(d), weight = weights.main;
  const bool is_near = r_squared < p.main.cutoff_squared && is_listed, counts = is_near && weight != 0;
  // Idle lanes all read the same table entry. With charges there are no tables, and both terms share their roots.
  Pair pair = {HAS_COULOMB || is_near ? r_squared : p.main.cutoff_squared,
               is_near ? lost_square(center.site, neighbor.site, r_squared) : 0,
               center.field,
               neighbor.field,
               in.tables,
               {in.faults, launch.step, {center.index, neighbor.index}},
               d,
               weight,
               center.traits,
               neighbor.traits,
               launch.noise};
  const PairTerm term = pair_term(p.main, pair);
  real strength = kept_if(counts, weight * term.force_over_r), coulomb_energy = 0;
  Triple side_force = triple(0, 0, 0), by_product = triple(0, 0, 0);
  if (HAS_BY_PRODUCTS && counts) side_force = triple_times(weight, term.side_force), by_product = term.by_product;

#if HAS_COULOMB
  if (DISPLACED) {
    d = separation(center.charge_site, neighbor.charge_site);
    pair.r_squared = squared_distance(d);
  }
  const bool is_in_reach = pair.r_squared < p.coulomb.cutoff_squared && (DISPLACED ? is_near : is_listed);
  const PairTerm coulomb = coulomb_term(p.coulomb, pair, weights.coulomb);
#ifdef OF_MULTIPOLES
  const real charges = 1;
  if (is_in_reach) side_force = coulomb.side_force, by_product = coulomb.by_product;
#else
  const real charges = center.traits.charge * neighbor.traits.charge;
#endif
  strength += charges * kept_if(is_in_reach, coulomb.force_over_r);
  coulomb_energy = charges * kept_if(is_in_reach, coulomb.energy);
#endif

  const PairResult result = {d, HAS_BY_PRODUCTS ? triple_plus(side_force, strength, d) : triple_times(strength, d),
                             kept_if(counts, weight * term.energy), coulomb_energy, by_product};
  return result;
}

// `tally` has TOTAL_COUNT numbers.
DEVICE void add_to_tally(real* tally, const PairResult pair) {
  const Triple f = pair.force, d = pair.separation;
  tally[0] += pair.energy, tally[TALLY_COUNT] += pair.coulomb_energy;
  tally[1] += f.x * d.x, tally[2] += f.y * d.y, tally[3] += f.z * d.z;
  tally[4] += d.x * f.y, tally[5] += d.x * f.z, tally[6] += d.y * f.z;
}
