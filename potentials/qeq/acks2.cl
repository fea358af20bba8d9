// Atom-condensed Kohn-Sham DFT to second order, for the charges q and the potentials u:
//   H q + u + mu = -chi,  q = L u,  sum of u = 0,  with (L u)_i = sum over j of X_ij (u_i - u_j)
// As it stands the system is indefinite. But it is also (H + L^-1) q = -chi, for which L is a fine preconditioner, so
// conjugate gradients solve it. x and p are pairs (L u, u), which spares the inverse. Once the residual r is added to
// u, the first equation holds exactly and the second is off by L r, whose length must be within the tolerance.
// Verstraelen, Ayers, Speybroeck and Waroquier, J Chem Phys, 138, 074108 (2013).
#pragma once

#include "potentials/qeq/matrix.cl"

#define HAS_COUPLINGS 1
// The guess for u passes for a residual, and so becomes the first p.
#define FIRST_PHASE PHASE_PRECONDITION

DEVICE bool is_heavy(const int phase) { return phase == PHASE_MULTIPLY || phase == PHASE_PRECONDITION; }

// Until the first update, x holds the right-hand side.
DEVICE void start_atom(const Vectors v, const int i, const accum chi, GLOBAL const accum* q_history,
                       GLOBAL const accum* u_history) {
  v.x[i] = make_duo(-chi, 0);
  v.r[i] = make_duo(extrapolated(u_history, 3), 0);
}

DEVICE void update_atom(const Vectors v, GLOBAL const SolverState* state, const int i, accum* sums) {
  if (v.hardness[i] == 0) return;
  const bool is_start = state->iterations[0] == 0;
  const accum alpha = state->alpha[0], before = is_start ? v.x[i].first : v.r[i].first;
  const Duo x = is_start ? v.p[i] : duo_plus(v.x[i], alpha, v.p[i]);
  const accum r = before - (is_start ? 1 : alpha) * sum_of_parts(v.w, i).first;
  v.x[i] = x, v.r[i] = make_duo(r, 0);
  sums[0] += x.second + r, sums[1] += 1, sums[2] += before * before;
}

// As a sum of squares, r . L r loses nothing to the part of r that is the same all over a molecule.
DEVICE void precondition(const Vectors v, const int thread, accum* sums) {
  const int i = thread / THREADS_PER_ATOM, count = i < v.owned ? v.coupling_counts[thread] : 0;
  accum flow = 0;
  for (int k = 0; k < count; ++k) {
    const Coupling coupling = v.couplings[first_word_of_thread(thread, v.rows * ENTRIES_PER_WORD) + k * LIST_TILE];
    const accum gap = v.r[i].first - v.r[coupling.column].first;
    flow += coupling.value * gap;
    sums[0] += coupling.value * gap * gap / 2;
  }
  store_part(v.w, thread, v.owned, make_duo(flow, 0));
}

DEVICE void direct_atom(const Vectors v, GLOBAL const SolverState* state, const int i, accum* sums) {
  const accum z = sum_of_parts(v.w, i).first;
  v.p[i] = duo_plus(make_duo(z, v.r[i].first), state->beta[0], v.p[i]);
  sums[0] += z * z;
}

// Returns the term of A p that comes from an atom's own values.
DEVICE Duo diagonal_term(const accum eta, const Duo p) { return make_duo(eta * p.first + p.second, 0); }

// Takes the sums of a phase over all atoms.
DEVICE void advance(GLOBAL SolverState* state, const SolverLaunch launch, const int phase, LOCAL const accum* sums,
                    const uint turn) {
  const int iterations = state->iterations[0];
  if (phase == PHASE_UPDATE) {
    state->totals[0] = sums[0], state->totals[1] = sums[1];
    if (iterations == 0) state->scale[0] = sums[2] > 0 ? sqrt(sums[2]) : 1;
    state->iterations[0] = iterations + 1;
  } else if (phase == PHASE_PRECONDITION) {
    state->beta[0] = iterations > 1 ? sums[0] / state->gamma[0] : 0;
    state->gamma[0] = sums[0];
  } else if (phase == PHASE_MULTIPLY) {
    state->alpha[0] = sums[0] != 0 ? state->gamma[0] / sums[0] : 0;
  } else if (iterations > 0) {
    const bool goes_on = iterations < launch.most_iterations && sqrt(sums[0]) > launch.tolerance * state->scale[0];
    if (!goes_on) end_solve(state, launch, turn);
  }
}

// Returns an atom's charge, and gives it the two numbers that its histories keep.
DEVICE accum charge_from(const Duo x, const Duo r, GLOBAL const SolverState* state, Duo* kept) {
  *kept = make_duo(x.first, x.second + r.first - state->totals[0] / state->totals[1]);
  return x.first;
}
