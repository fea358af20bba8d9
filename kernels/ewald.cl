// The Ewald sum, over a list of waves that holds one of each opposite pair: three ints for each.
#include "kernels/waves.h"

// Where a charge is within the cell, and in `w` its size.
KERNEL locate_charges(const Reciprocal cell, GLOBAL const Point* positions, GLOBAL const real* charges,
                      GLOBAL real4* located) {
  const int i = thread_index();
  if (i >= cell.atoms) return;
  const Vector f = fractions_of(positions[i], cell);
  real4 charge;
  charge.x = f.x - rint(f.x), charge.y = f.y - rint(f.y), charge.z = f.z - rint(f.z), charge.w = charges[i];
  located[i] = charge;
}

DEVICE Complex phase_at(const real4 charge, GLOBAL const int* wave) {
  const real half_turns = 2 * (wave[0] * charge.x + wave[1] * charge.y + wave[2] * charge.z);
  const Complex phase = {cospi(half_turns), sinpi(half_turns)};
  return phase;
}

// A block for each wave. It leaves the two parts of the wave's structure factor.
KERNEL sum_waves(const Reciprocal cell, GLOBAL const int* waves, GLOBAL const real4* located, GLOBAL accum* factors) {
  LOCAL_ARRAY accum scratch[BLOCK_SIZE];
  GLOBAL const int* wave = waves + 3 * block_index();
  accum re = 0, im = 0;
  for (int i = local_index(); i < cell.atoms; i += BLOCK_SIZE) {
    const real4 charge = located[i];
    const Complex phase = phase_at(charge, wave);
    re += charge.w * phase.re, im += charge.w * phase.im;
  }
  re = lane_sum(re, BLOCK_SIZE, scratch);
  im = lane_sum(im, BLOCK_SIZE, scratch);
  if (local_index() == 0) factors[2 * block_index()] = re, factors[2 * block_index() + 1] = im;
}

// Finds the amplitude of each wave's potential, and the tally.
KERNEL solve_waves(const Reciprocal cell, const int count, GLOBAL const int* waves, GLOBAL const accum* factors,
                   GLOBAL Complex* potentials, GLOBAL accum* block_tallies) {
  LOCAL_ARRAY accum scratch[BLOCK_SIZE];
  accum sums[TALLY_COUNT] = {0, 0, 0, 0, 0, 0, 0};
  const int n = thread_index();
  if (n < count) {
    GLOBAL const int* wave = waves + 3 * n;
    const accum re = factors[2 * n], im = factors[2 * n + 1];
    const accum response = response_to(exact_wave_of(wave[0], wave[1], wave[2], cell), cell);
    const Complex potential = {(real)(response * re), (real)(response * im)};
    potentials[n] = potential;
    real tally[TALLY_COUNT];
    tally_wave(tally, potential.re * re + potential.im * im, wave_of(wave[0], wave[1], wave[2], cell), cell);
    for (int column = 0; column < TALLY_COUNT; ++column) sums[column] = tally[column];
  }
  store_block_results(sums, TALLY_COUNT, 0, block_tallies, scratch);
}

// `atom_tallies` is null unless they are wanted.
KERNEL feel_waves(const Reciprocal cell, const int count, GLOBAL const int* waves, GLOBAL const real4* located,
                  GLOBAL const Complex* potentials, GLOBAL const int* host_index, GLOBAL Vector* forces,
                  GLOBAL accum* atom_tallies) {
  LOCAL_ARRAY accum scratch[BLOCK_SIZE];
  const int i = thread_index() / THREADS_PER_ATOM, lane = thread_index() % THREADS_PER_ATOM;
  Vector pull = vector(0, 0, 0);
  accum sums[TALLY_COUNT] = {0, 0, 0, 0, 0, 0, 0};
  for (int n = lane; n < count && i < cell.atoms; n += THREADS_PER_ATOM) {
    const real4 charge = located[i];
    GLOBAL const int* wave = waves + 3 * n;
    const Wave k = wave_of(wave[0], wave[1], wave[2], cell);
    const Complex phase = phase_at(charge, wave), potential = potentials[n];
    pull = add_scaled(pull, 2 * charge.w * (phase.im * potential.re - phase.re * potential.im), vector(k.x, k.y, k.z));
    if (!atom_tallies) continue;
    real tally[TALLY_COUNT];
    tally_wave(tally, charge.w * (phase.re * potential.re + phase.im * potential.im), k, cell);
#pragma unroll
    for (int column = 0; column < TALLY_COUNT; ++column) sums[column] += tally[column];
  }
  const bool leads = lane == 0 && i < cell.atoms;
  pull = lane_sum_vector(pull, THREADS_PER_ATOM, scratch);
  if (leads) store_pull(forces + i, pull, cell);
#pragma unroll
  for (int column = 0; column < TALLY_COUNT; ++column) {
    const accum sum = lane_sum(sums[column], THREADS_PER_ATOM, scratch);
    if (leads && atom_tallies) atom_tallies[(int64)host_index[i] * TALLY_COUNT + column] = sum;
  }
}
