// Charge equilibration, as two systems that share each pass over the matrix:
//   H s = -chi,  H t = -1,  q = s - t (sum of s) / (sum of t)
// Each stops once sqrt(sum of r^2 / eta) is within the tolerance times the length of its right-hand side, whatever the
// preconditioner is. That is G^T G with HAS_INVERSE, and otherwise 1 / eta.
// Rappe and Goddard, J Physical Chemistry, 95, 3358 (1991). Nakano, Computer Physics Communications, 104, 59 (1997).
#pragma once

#include "potentials/qeq/matrix.cl"

#define HAS_COUPLINGS 0
// The launch that builds the matrix also multiplies it with the guess.
#define FIRST_PHASE PHASE_UPDATE

DEVICE bool is_heavy(const int phase) { return phase == PHASE_MULTIPLY; }

// Until the first update, x holds the right-hand sides.
DEVICE void start_atom(const Vectors v, const int i, const accum chi, GLOBAL const accum* s_history,
                       GLOBAL const accum* t_history) {
  v.x[i] = make_duo(-chi, -1);
  v.p[i] = make_duo(extrapolated(s_history, 3), extrapolated(t_history, 2));
}

DEVICE void update_atom(const Vectors v, GLOBAL const SolverState* state, const int i, accum* sums) {
  const accum eta = v.hardness[i];
  const Duo w = sum_of_parts(v.w, i), p = v.p[i];
  Duo x = v.x[i], r = v.r[i];
  if (eta == 0) return;
  if (state->iterations[0] == 0) {
    sums[4] += x.first * x.first, sums[5] += x.second * x.second;
    r = duo_plus(x, -1, w), x = p;
  } else {
    x = make_duo(x.first + state->alpha[0] * p.first, x.second + state->alpha[1] * p.second);
    r = make_duo(r.first - state->alpha[0] * w.first, r.second - state->alpha[1] * w.second);
  }
  v.x[i] = x, v.r[i] = r;
  const accum weight = inverse_of(eta);
  sums[0] += r.first * r.first * weight, sums[1] += r.second * r.second * weight;
  sums[2] += x.first, sums[3] += x.second;
}

// Returns an atom's row of G `of`, for a `side` of -1, or of G^T `of`, for 1; see approximate_inverse.cl.
DEVICE Duo product_with_factor(const Vectors v, const int i, const int side, GLOBAL const Duo* of) {
  Duo sum = {0, 0};
#pragma unroll 8
  for (int slot = 0; slot < INVERSE_SLOTS; ++slot) {
    const int column = v.inverse_columns[(int64)slot * v.owned + i];
    const real value = v.inverse_values[(int64)slot * v.owned + i];
    const bool counts = side * (column - i) >= 0;
    sum = duo_plus(sum, counts ? value : 0, of[counts ? column : i]);
  }
  return sum;
}

DEVICE void precondition(const Vectors v, const int i, accum* sums) {
  if (i >= v.owned) return;
  const Duo zero = {0, 0}, r = v.r[i];
  const accum eta = v.hardness[i];
  const Duo y = HAS_INVERSE ? product_with_factor(v, i, -1, v.r) : duo_plus(zero, eta != 0 ? 1 / eta : 0, r);
  const Duo partner = HAS_INVERSE ? y : r;
  v.y[i] = y;
  sums[0] += partner.first * y.first, sums[1] += partner.second * y.second;
}

DEVICE void direct_atom(const Vectors v, GLOBAL const SolverState* state, const int i, accum* sums) {
  const Duo z = HAS_INVERSE ? product_with_factor(v, i, 1, v.y) : v.y[i], p = v.p[i];
  // A host may have changed the groups since the inverse was made.
  const bool is_free = v.hardness[i] != 0;
  v.p[i] =
      make_duo(is_free ? z.first + state->beta[0] * p.first : 0, is_free ? z.second + state->beta[1] * p.second : 0);
}

// Returns the term of A p that comes from an atom's own values.
DEVICE Duo diagonal_term(const accum eta, const Duo p) { return make_duo(eta * p.first, eta * p.second); }

// Takes the sums of a phase over all atoms.
DEVICE void advance(GLOBAL SolverState* state, const SolverLaunch launch, const int phase, LOCAL const accum* sums,
                    const uint turn) {
  const bool is_start = state->iterations[0] == 0;
  for (int k = 0; k < 2; ++k) {
    const bool is_active = state->is_active[k];
    if (phase == PHASE_UPDATE) {
      const accum scale = is_start ? sqrt(sums[4 + k]) : state->scale[k];
      const int iterations = state->iterations[k] + is_active;
      state->scale[k] = scale, state->iterations[k] = iterations, state->totals[k] = sums[2 + k];
      state->is_active[k] =
          is_active && iterations < launch.most_iterations && sqrt(sums[k]) > launch.tolerance * scale;
    } else if (phase == PHASE_PRECONDITION) {
      state->beta[k] = is_active && state->gamma[k] != 0 ? sums[k] / state->gamma[k] : 0;
      state->gamma[k] = sums[k];
    } else if (phase == PHASE_MULTIPLY) {
      state->alpha[k] = is_active && sums[k] != 0 ? state->gamma[k] / sums[k] : 0;
    }
  }
  if (phase == PHASE_UPDATE && !state->is_active[0] && !state->is_active[1]) end_solve(state, launch, turn);
}

// Returns an atom's charge, and gives it the two numbers that its histories keep.
DEVICE accum charge_from(const Duo x, const Duo r, GLOBAL const SolverState* state, Duo* kept) {
  *kept = x;
  return x.first - state->totals[0] / state->totals[1] * x.second;
}
