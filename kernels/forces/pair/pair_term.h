// What one pair of atoms does: cutoffs, special-bond weights, and the sum of the formulas, which come before this file.
#pragma once

#include "kernels/atoms/postype.h"
#include "kernels/forces/pair/pair_parameters.h"

// These are the arrays that the pair loop reads.
typedef struct {
  GLOBAL const PosType* postypes;
  GLOBAL const uint4* list;
  GLOBAL const int* counts;
  GLOBAL const VaryingWords* parameters;
  GLOBAL const real4* tables;
  // For a formula OF_MOMENTS, this has the tiles of those.
  GLOBAL const real* fp;
  GLOBAL Status* status;
  GLOBAL const real* charges;
  // With HAS_VIRTUAL_SITES, the charges sit at these positions.
  GLOBAL const PosType* virtual_sites;
  GLOBAL const real4* extras;
  GLOBAL const VelocityTag* velocity_tags;
  uint turn;
} PairInputs;

typedef struct {
  PosType postype, virtual_site;
  real fp;
  Partner traits;
  int index;
#ifdef OF_MOMENTS
  Moments moments;
#endif
} PairEnd;

// Loads what the potential reads of the packed atom i.
DEVICE PairEnd pair_end(const uint i, const PairInputs in) {
  PairEnd end = {in.postypes[i],
                 HAS_VIRTUAL_SITES ? in.virtual_sites[i] : in.postypes[i],
                 READS_FP ? in.fp[i] : 0,
                 {{0, 0, 0, 0}, {0, 0, 0}, 0, HAS_COULOMB ? in.charges[i] : 0},
                 (int)i};
  if (READS_EXTRAS) end.traits.extra = in.extras[i];
  if (READS_VELOCITIES) {
    const VelocityTag velocity_tag = in.velocity_tags[i];
    end.traits.velocity = velocity_tag.velocity, end.traits.id = velocity_tag.id;
  }
#ifdef OF_MOMENTS
  end.moments = moments_of(i, in.fp);
#endif
  return end;
}

// The force is on the center, in energy per length unit.
typedef struct {
  real3 separation, force;
  real energy, coulomb_energy;
  real3 aux_output;
  bool is_near;
} PairResult;

typedef struct {
  real main, coulomb;
} Weights;

// Returns the special-bond weights of a level: 0 for a plain pair, and 1 to 3 for 1-2 to 1-4 partners. Indexing the
// arrays would move the kernel parameters out of constant memory.
DEVICE Weights weights_of(const uint level, const PairLaunch launch) {
  const Weights low = {level & 1 ? launch.special_weight[0] : 1, level & 1 ? launch.coulomb_weight[0] : 1};
  const Weights high = {level & 1 ? launch.special_weight[2] : launch.special_weight[1],
                        level & 1 ? launch.coulomb_weight[2] : launch.coulomb_weight[1]};
  const Weights weights = {level & 2 ? high.main : low.main, level & 2 ? high.coulomb : low.coulomb};
  return weights;
}

// Returns `value` if the condition holds, or else 0. Left to itself, NVIDIA's compiler branches around long formulas,
// though some lane always needs them.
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

// Returns the noise with the turn added to its count.
DEVICE PairNoise noise_of_turn(const PairLaunch launch, const PairInputs in) {
  PairNoise noise = launch.noise;
  noise.step_low += in.turn;
  noise.step_high += noise.step_low < in.turn;
  return noise;
}

#ifndef HAS_SIDE_FORCE
#define HAS_SIDE_FORCE 0
#endif
#ifndef HAS_FULL_ENERGY
#define HAS_FULL_ENERGY 0
#endif

DEVICE PairParams params_between(const PosType center, const PosType neighbor, const PairParams uniform,
                                 const PairInputs in, const PairLaunch launch) {
  return params_of(uniform, in.parameters + (uint)(type_of(center) * launch.types + type_of(neighbor)));
}

// Returns false only for a pair to which pair_between gives no force and no energy.
DEVICE bool may_interact(const PairEnd center, const PosType neighbor, const PairParams uniform, const PairInputs in,
                         const PairLaunch launch) {
  const PairParams p = params_between(center.postype, neighbor, uniform, in, launch);
  real cutoff_squared = p.main.cutoff_squared;
#if HAS_COULOMB
  cutoff_squared = fmax(cutoff_squared, p.coulomb.cutoff_squared);
#endif
  // The compiler may round the distance otherwise than it does there.
  return !is_beyond(center.postype, neighbor, cutoff_squared * REAL(1.000001));
}

// Returns one pair's force and energy, which are 0 unless it `is_listed` and within the cutoff. There is no branch, so
// that the loads of several pairs overlap.
DEVICE PairResult pair_between(const PairEnd center, const PairEnd neighbor, const bool is_listed, const uint level,
                               const PairParams uniform, const PairInputs in, const PairLaunch launch) {
  const PairParams p = params_between(center.postype, neighbor.postype, uniform, in, launch);
  const Weights weights = weights_of(level, launch);
  real3 d = separation(center.postype, neighbor.postype);
  const real r_squared = squared_distance(d), weight = weights.main;
  const bool is_near = r_squared < p.main.cutoff_squared && is_listed, counts = is_near && weight != 0;
  // Idle lanes all read the same table entry. With charges there are no tables, and both terms share their roots.
  Pair pair = {HAS_COULOMB || is_near ? r_squared : p.main.cutoff_squared,
               is_near ? lost_square(center.postype, neighbor.postype, r_squared) : 0,
               center.fp,
               neighbor.fp,
               in.tables,
               {in.status, launch.slot, {center.index, neighbor.index}},
               d,
               weight,
               center.traits,
               neighbor.traits,
               noise_of_turn(launch, in)};
#ifdef OF_MOMENTS
  const PairTerm term = pair_term(p.main, pair, center.moments, neighbor.moments);
#else
  const PairTerm term = pair_term(p.main, pair);
#endif
  real strength = kept_if(counts, weight * term.force_over_r), coulomb_energy = 0;
  const bool has_side_force = HAS_AUX_OUTPUT || HAS_SIDE_FORCE;
  real3 side_force = make_real3(0, 0, 0), aux_output = make_real3(0, 0, 0);
  if (has_side_force && counts) side_force = real3_times(weight, term.side_force), aux_output = term.aux_output;

#if HAS_COULOMB
  if (HAS_VIRTUAL_SITES) {
    d = separation(center.virtual_site, neighbor.virtual_site);
    pair.r_squared = squared_distance(d);
  }
  const bool is_in_reach = pair.r_squared < p.coulomb.cutoff_squared && (HAS_VIRTUAL_SITES ? is_near : is_listed);
  const PairTerm coulomb = coulomb_term(p.coulomb, pair, weights.coulomb);
#ifdef OF_MULTIPOLES
  const real charges = 1;
  if (is_in_reach) side_force = coulomb.side_force, aux_output = coulomb.aux_output;
#else
  const real charges = center.traits.charge * neighbor.traits.charge;
#endif
  strength += charges * kept_if(is_in_reach, coulomb.force_over_r);
  coulomb_energy = charges * kept_if(is_in_reach, coulomb.energy);
#endif

  const PairResult result = {d,
                             has_side_force ? real3_plus(side_force, strength, d) : real3_times(strength, d),
                             HAS_FULL_ENERGY ? kept_if(is_near, term.energy) : kept_if(counts, weight * term.energy),
                             coulomb_energy,
                             aux_output,
                             is_near};
  return result;
}

// Adds a whole pair's energies and virial to `tally`, which has TOTAL_COUNT numbers.
DEVICE void add_to_tally(real* tally, const PairResult pair) {
  const real3 f = pair.force, d = pair.separation;
  tally[0] += pair.energy, tally[TALLY_COUNT] += pair.coulomb_energy;
  tally[1] += f.x * d.x, tally[2] += f.y * d.y, tally[3] += f.z * d.z;
  tally[4] += d.x * f.y, tally[5] += d.x * f.z, tally[6] += d.y * f.z;
}
