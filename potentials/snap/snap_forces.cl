// The last pass, which scatters the forces between each center and its neighbors:
//   dE_i/dr_k = d/dr_k [w g(a, b)],  g = Re sum over j of conj(y^j) . U^j(a, b)
// g is a polynomial in a, b, conj(b) and x, so Horner's rule gives it and its slopes without any U-function.
#include "kernels/core/faults.h"
#include "kernels/core/lanes.h"
#include "kernels/forces/manybody/scatter.h"
#include "potentials/snap/hypersphere.cl"
#include "potentials/snap/wigner.cl"

// Holds a polynomial in z, its slope by z, and its slope by x.
typedef struct {
  Complex value, by_z, by_x;
} Series;

// Returns sum * z + term. After no earlier step the sum is 0, which the compiler may not multiply away.
DEVICE Complex horner(const Complex sum, const Complex z, const Complex term, const int earlier_steps) {
  if (earlier_steps <= 0) return term;
  return make_complex(term.re + sum.re * z.re - sum.im * z.im, term.im + sum.re * z.im + sum.im * z.re);
}

// Takes in the coefficient of the next lower power of z, with its slope by x.
DEVICE Series lowered(const Series sum, const Complex z, const Series term, const int earlier_steps) {
  const Series next = {horner(sum.value, z, term.value, earlier_steps),
                       horner(sum.by_z, z, sum.value, earlier_steps - 1),
                       horner(sum.by_x, z, term.by_x, earlier_steps)};
  return next;
}

// Adds a coefficient times the polynomial P_n.
DEVICE void add_order(Series* sum, const Complex coefficient, const Jacobi jacobi, const int n) {
  sum->value = n == 0 ? coefficient : complex_plus(sum->value, jacobi.present.value, coefficient);
  if (n > 0) sum->by_x = complex_plus(sum->by_x, jacobi.present.slope, coefficient);
}

// Returns the coefficient of a^p conj(b)^q P_n. The real part of conj(a)^p b^q comes to the same form.
DEVICE Complex crossed_coefficient(GLOBAL const Complex* y, const int p, const int q, const int n) {
  if (p < q) return y[entry_with_conjugate_a(p, q, n) * SNAP_TILE];
  const Complex own = conjugate(y[entry_with_conjugate_b(p, q, n) * SNAP_TILE]);
  return p > q ? own : complex_plus(own, 1, y[entry_with_conjugate_a(p, q, n) * SNAP_TILE]);
}

// Holds g, and its slopes by the four numbers of a point.
typedef struct {
  real value;
  real4 slopes;
} Overlap;

DEVICE Overlap overlap_at(GLOBAL const Complex* y, const real4 point) {
  const Complex a = {point.x, point.y}, b = {point.z, point.w};
  const real x = argument_at(point);
  const Series nothing = {{0, 0}, {0, 0}, {0, 0}};
  Series in_a = nothing;
  Complex by_b = {0, 0}, by_conjugate_b = {0, 0};
  OVER_TRIPLES
  for (int p = TWOJMAX; p >= 0; --p) {
    Series plain = nothing, crossed = nothing;
    OVER_TRIPLES
    for (int q = TWOJMAX; q >= 0; --q) {
      if (p + q > TWOJMAX) continue;
      Series plain_term = nothing, crossed_term = nothing;
      Jacobi jacobi = {{0, 0}, {0, 0}};
      OVER_TRIPLES
      for (int n = 0; n < DEGREES; ++n) {
        if (p + q + 2 * n > TWOJMAX) continue;
        jacobi = next_order(jacobi, p, q, n, x);
        add_order(&plain_term, conjugate(y[plain_entry(p, q, n) * SNAP_TILE]), jacobi, n);
        if (p > 0 && q > 0) add_order(&crossed_term, crossed_coefficient(y, p, q, n), jacobi, n);
      }
      plain = lowered(plain, b, plain_term, TWOJMAX - p - q);
      if (p > 0) crossed = lowered(crossed, conjugate(b), crossed_term, TWOJMAX - p - q);
    }
    const Series term = {
        complex_plus(plain.value, 1, crossed.value), {0, 0}, complex_plus(plain.by_x, 1, crossed.by_x)};
    in_a = lowered(in_a, a, term, TWOJMAX - p);
    by_b = horner(by_b, a, plain.by_z, TWOJMAX - p);
    by_conjugate_b = horner(by_conjugate_b, a, crossed.by_z, TWOJMAX - p);
  }
  const real through_x = -4 * in_a.by_x.re;
  const Overlap overlap = {in_a.value.re,
                           {in_a.by_z.re, -in_a.by_z.im, by_b.re + by_conjugate_b.re + through_x * b.re,
                            by_conjugate_b.im - by_b.im + through_x * b.im}};
  return overlap;
}

// Returns the gradient of w g at the neighbor.
DEVICE real3 gradient_at(const Image image, const Overlap g) {
  const real3 n = image.direction, by_vector = {g.slopes.z, g.slopes.w, g.slopes.y};
  const real along = real3_dot(by_vector, n), across = image.weight.value * image.sine * image.inverse_r;
  const real by_theta = image.point.x * along - image.sine * g.slopes.x;
  const real by_r = image.weight.slope * g.value + image.weight.value * image.theta_slope * by_theta;
  return real3_plus(real3_times(across, by_vector), by_r - across * along, n);
}

// Adds `share` of a few numbers to an atom's sums, and returns whether they fit.
DEVICE bool scatter_all(GLOBAL int64* sums, const ScatterFormat format, const int atom, const real share,
                        const real* numbers, const int count) {
  bool fits = true;
#pragma unroll
  for (int k = 0; k < count; ++k) fits &= scatter(sums, format, k, atom, share * numbers[k]);
  return fits;
}

// An atom's tasks take its neighbors in turn. As in LAMMPS, the two atoms share a pair's virial equally, and their
// shares lack the center's scale. `atom_tallies` may be null. The chunk's blocks have their places in `block_tallies`
// from `first_block` on, among so many `blocks`.
KERNEL snap_forces(const SnapLaunch launch, const ScatterFormat format, const PairParams uniform,
                   GLOBAL const VaryingWords* parameters, GLOBAL const PosType* postypes,
                   GLOBAL const int2* periodic_ghosts, GLOBAL const int* elements, GLOBAL const int* ends,
                   GLOBAL const int* neighbors, GLOBAL const Complex* y, GLOBAL const accum* values,
                   GLOBAL const accum* constants, GLOBAL int64* forces, GLOBAL int64* atom_tallies,
                   GLOBAL accum* block_tallies, const int first_block, const int blocks, GLOBAL Status* status) {
  LOCAL_ARRAY accum scratch[BLOCK_SIZE];
  const Place place = place_of_thread(launch, status);
  accum totals[TALLY_COUNT] = {0, 0, 0, 0, 0, 0, 0};
  if (place.is_active && elements[place.atom] != SNAP_NONE) {
    const int i = launch.first + place.atom;
    const PosType postype = postypes[i];
    const Center center = center_at(postype, uniform, parameters, launch.types);
    const real scale = parameters_for(center, postype).scale;
    const int count = neighbor_count(launch, ends, place.atom);
    GLOBAL const Complex* own = y + first_row_of(place.atom, launch.shares * launch.channels * ENTRIES);
    real force[3] = {0, 0, 0}, tally[TALLY_COUNT] = {0, 0, 0, 0, 0, 0, 0};
    bool fits = true;
#pragma unroll 1
    for (int slot = place.task; slot < count; slot += launch.tasks) {
      const int k = neighbors[first_row_of(place.atom, launch.slots) + slot * SNAP_TILE];
      const int receiver = k < format.atoms ? k : periodic_ghosts[k - format.atoms].x;
      const PosType other = postypes[k];
      const PairParameters p = parameters_for(center, other);
      const real3 arm = separation(other, postype);
      const Image image = image_of(p, arm);
      const Overlap g = overlap_at(own + (int)p.channel * ENTRIES * SNAP_TILE, image.point);
      const real3 f = real3_times(-1, gradient_at(image, g));
      const real pushes[3] = {f.x, f.y, f.z};
      fits &= scatter_all(forces, format, receiver, scale, pushes, 3);
      force[0] -= f.x, force[1] -= f.y, force[2] -= f.z;
      const real pair[TALLY_COUNT] = {0, arm.x * f.x, arm.y * f.y, arm.z * f.z, arm.x * f.y, arm.x * f.z, arm.y * f.z};
#pragma unroll
      for (int n = 1; n < TALLY_COUNT; ++n) tally[n] += pair[n];
      if (TALLIES && atom_tallies) fits &= scatter_all(atom_tallies, format, receiver, REAL(0.5), pair, TALLY_COUNT);
    }
    if (place.task < count) fits &= scatter_all(forces, format, i, scale, force, 3);
    if (TALLIES && place.task == 0) {
      GLOBAL const accum* parts = values + first_row_of(place.atom, launch.value_rows) + launch.energy_row * SNAP_TILE;
      totals[0] = constants[elements[place.atom]];
      for (int row = 0; row < launch.energy_rows; ++row) totals[0] += parts[row * SNAP_TILE];
      totals[0] *= scale;
      tally[0] = 2 * totals[0];
    }
#pragma unroll
    for (int n = 1; n < TALLY_COUNT; ++n) totals[n] = scale * tally[n];
    if (TALLIES && atom_tallies) fits &= scatter_all(atom_tallies, format, i, REAL(0.5), tally, TALLY_COUNT);
    if (!fits) raise_fault(fault_source(status, launch.slot, i, -1), FAULT_FORCE_TOO_LARGE, 0);
  }
#if TALLIES
  REDUCE_BLOCK(totals, TALLY_COUNT, 0, true, block_tallies + first_block + block_index(), blocks, scratch);
#endif
}
