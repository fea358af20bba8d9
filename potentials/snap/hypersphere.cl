// Where a neighbor at the distance r and in the direction n lies on the 3-sphere, and with what weight:
//   (cos theta, n sin theta),  theta = rfac0 pi (r - rmin0) / (cutoff - rmin0)
//   w = w_j f_c(r) f_inner(r),  f_c = (1 + cos(pi (r - rmin0) / (cutoff - rmin0))) / 2
// Thompson, Swiler, Trott, Foiles and Tucker, J Comp Phys, 285, 316 (2015).
#pragma once

#include "kernels/atoms/postype.h"
#include "kernels/core/accum3.h"
#include "kernels/core/refined_root.h"
#include "kernels/forces/pair/pair_formula.h"
// The table of parameters needs the formula's struct.
#include "potentials/snap/snap_pair.cl"
// This line keeps the two in that order.
#include "kernels/forces/pair/pair_parameters.h"

// Holds the parameters of all pairs of types with one center.
typedef struct {
  PairParams uniform;
  GLOBAL const VaryingWords* rows;
  PosType postype;
} Center;

DEVICE Center center_at(const PosType postype, const PairParams uniform, GLOBAL const VaryingWords* table,
                        const int types) {
  const Center center = {uniform, table + type_of(postype) * types, postype};
  return center;
}

DEVICE PairParameters parameters_for(const Center center, const PosType neighbor) {
  return params_of(center.uniform, center.rows + type_of(neighbor)).main;
}

// A force is a small difference of large terms, so it magnifies the rounding of an angle some fifty times. Distances
// and angles are therefore accums, which takes a dozen operations for each neighbor.
DEVICE accum in_full(const real* parts) { return (accum)parts[0] + parts[1]; }

typedef struct {
  real cosine, sine;
} Phase;

// Returns the cosine and sine of pi times a number.
DEVICE Phase phase_of(const accum half_turns) {
  const real rough = half_turns, rest = PI * (real)(half_turns - rough), cosine = cospi(rough), sine = sinpi(rough);
  const Phase phase = {cosine - rest * sine, sine + rest * cosine};
  return phase;
}

// Returns w and its slope. `progress` is (r - rmin0) / (cutoff - rmin0).
DEVICE Dual weight_at(const PairParameters p, const real r, const accum progress) {
  Dual weight = make_dual(p.weight, 0);
  if (p.has_switch != 0 && progress > 0) {
    // As a square, the weight keeps its digits near the cutoff.
    const Phase half_angle = phase_of(progress / 2);
    const real root = p.weight * half_angle.cosine;
    weight = make_dual(root * half_angle.cosine, -PI * p.inverse_span[0] * root * half_angle.sine);
  }
  if (r >= p.sinner + p.dinner) return weight;
  if (r <= p.sinner - p.dinner) return make_dual(0, 0);
  const real half_turns = (r - p.sinner) / (2 * p.dinner);
  return product(weight, make_dual((1 + sinpi(half_turns)) / 2, PI / (4 * p.dinner) * cospi(half_turns)));
}

typedef struct {
  // These are the Cayley-Klein parameters a = cos theta + i n_z sin theta and b = (n_x + i n_y) sin theta.
  real4 point;
  real3 direction;
  real inverse_r, sine, theta_slope;
  Dual weight;
} Image;

DEVICE Image image_of(const PairParameters p, const real3 arm) {
  const accum3 wide = make_accum3(arm.x, arm.y, arm.z);
  const accum r_squared = squared_length(wide), inverse_r = refined_reciprocal_root(r_squared),
              r = r_squared * inverse_r;
  const accum progress = (r - in_full(p.rmin0)) * in_full(p.inverse_span);
  const Phase theta = phase_of(progress * in_full(p.rfac0));
  // The paper maps through r / tan theta, which gives the opposite point wherever the sine is negative.
  const real cosine = theta.sine < 0 ? -theta.cosine : theta.cosine, sine = fabs(theta.sine);
  const accum3 v = scaled(sine * inverse_r, wide);
  const Image image = {{cosine, (real)v.z, (real)v.x, (real)v.y}, real3_times(inverse_r, arm), (real)inverse_r, sine,
                       PI * p.rfac0[0] * p.inverse_span[0],       weight_at(p, r, progress)};
  return image;
}
