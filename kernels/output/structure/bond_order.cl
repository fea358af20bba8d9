// Bond-orientational order parameters, over an atom's NEAREST nearest neighbors or, if that is 0, over all in reach:
//   q_lm = mean of Y_lm(direction)       Q_l = sqrt(4 pi / (2 l + 1)) |q_l|
//   W_l  = sum over m1 + m2 + m3 = 0 of (l l l; m1 m2 m3) q_lm1 q_lm2 q_lm3 / sqrt(2 l + 1)
// Steinhardt, Nelson, Ronchetti, Phys Rev B, 28, 784 (1983).
//
// The table has the HarmonicDegrees, then for each l up to the highest its first harmonic or -1, and then m1 and m2 of
// each term of the W_l. The numbers are the coefficients of add_harmonics, and then the terms' weights.
#include "kernels/output/structure/nearest.h"

typedef BondOrderLayout Parameters;
typedef int Scratch;

typedef struct {
  accum re, im;
} Harmonic;

// Holds the sums of Y_lm for m >= 0, of which the wanted degrees have HARMONICS in all.
typedef struct {
  Harmonic* sums;
  GLOBAL const int* first_of_degree;
  GLOBAL const accum* coefficients;
  int highest_degree, bonds;
  bool has_empty_bond;
} BondSums;

DEVICE Harmonic times(const Harmonic a, const Harmonic b) {
  Harmonic result;
  result.re = a.re * b.re - a.im * b.im, result.im = a.re * b.im + a.im * b.re;
  return result;
}

// Y_lm = y_lm(z) (x + i y)^m for a unit vector, where y_l+1,m = a z y_lm - b y_l-1,m. The coefficients are, for each m,
// y_mm and then a and b for each l from m on.
DEVICE void add_harmonics(BondSums* bonds, const real3 d) {
  ++bonds->bonds;
  if (squared_distance(d) == 0) bonds->has_empty_bond = true;
  const accum3 u = direction_of(d);
  const Harmonic turn = {u.x, u.y};
  Harmonic azimuthal = {1, 0};
  GLOBAL const accum* next = bonds->coefficients;
  for (int m = 0; m <= bonds->highest_degree; ++m, azimuthal = times(azimuthal, turn)) {
    accum below = 0, polar = *next++;
    for (int l = m; l <= bonds->highest_degree; ++l, next += 2) {
      const int first = bonds->first_of_degree[l];
      if (first >= 0)
        bonds->sums[first + m].re += polar * azimuthal.re, bonds->sums[first + m].im += polar * azimuthal.im;
      const accum above = next[0] * u.z * polar - next[1] * below;
      below = polar, polar = above;
    }
  }
}

#if NEAREST
DEVICE void add_bonds(const Walk* walk, const Center center, BondSums* bonds) {
  real3 separations[NEAREST];
  if (!find_nearest(walk, center, separations)) return;
#pragma unroll 1
  for (int k = 0; k < NEAREST; ++k) add_harmonics(bonds, separations[k]);
}
#else
struct Visitor {
  BondSums* bonds;
};

DEVICE void visit(Visitor* visitor, const Neighbor neighbor) { add_harmonics(visitor->bonds, neighbor.separation); }

DEVICE void add_bonds(const Walk* walk, const Center center, BondSums* bonds) {
  Visitor visitor = {bonds};
  walk_neighbors(walk, center, &visitor);
}
#endif

// Returns q_lm for any m, given those for m >= 0.
DEVICE Harmonic of_order(const Harmonic* q, const int m) {
  Harmonic result = q[max(m, -m)];
  if (m < 0 && m % 2 != 0) result.re = -result.re;
  if (m < 0 && m % 2 == 0) result.im = -result.im;
  return result;
}

// Stores the columns that degree number `index` has in an atom's row, given its q_lm.
DEVICE void store_degree(const BondOrderLayout p, const int index, const HarmonicDegree degree, const Harmonic* q,
                         GLOBAL const int* orders, GLOBAL const accum* weights, GLOBAL accum* row) {
  accum square = 0, triple = 0;
  for (int m = 0; m <= degree.l; ++m) square += (m > 0 ? 2 : 1) * (q[m].re * q[m].re + q[m].im * q[m].im);
  for (int term = degree.first_term; term < degree.end_term; ++term) {
    const int m1 = orders[2 * term], m2 = orders[2 * term + 1];
    triple += weights[term] * times(times(of_order(q, m1), of_order(q, m2)), of_order(q, -m1 - m2)).re;
  }
  const accum multiplicity = 2 * degree.l + 1, order = sqrt(ACCUM(12.566370614359172954) / multiplicity * square);
  // Below LAMMPS's bound, q_l has no direction.
  const accum normalizer = order < ACCUM(1e-6) ? 0 : rsqrt(square);
  row[index] = order;
  if (p.first_w >= 0) row[p.first_w + index] = triple / sqrt(multiplicity);
  if (p.first_w_hat >= 0) row[p.first_w_hat + index] = triple * normalizer * normalizer * normalizer;
  if (p.first_component < 0 || index != p.index_of_components) return;
  for (int m = -degree.l; m <= degree.l; ++m) {
    GLOBAL accum* component = row + p.first_component + 2 * (m + degree.l);
    component[0] = normalizer * of_order(q, m).re, component[1] = normalizer * of_order(q, m).im;
  }
}

DEVICE void analyse(const BondOrderLayout p, const Walk* walk, const Center center, const AnalysisArrays arrays,
                    LOCAL Scratch* scratch) {
  if (!center.exists) return;
  GLOBAL const HarmonicDegree* degrees = (GLOBAL const HarmonicDegree*)arrays.table;
  Harmonic sums[HARMONICS];
  for (int k = 0; k < HARMONICS; ++k) sums[k].re = sums[k].im = 0;
  BondSums bonds = {sums, (GLOBAL const int*)(degrees + p.degrees), arrays.numbers, p.highest_degree, 0, false};
  add_bonds(walk, center, &bonds);

  GLOBAL accum* row = arrays.results + (int64)center.host_index * p.width;
  if (bonds.bonds == 0 || bonds.has_empty_bond) {
    for (int k = 0; k < p.width; ++k) row[k] = 0;
    return;
  }
  const accum share = 1 / (accum)bonds.bonds;
  for (int k = 0; k < HARMONICS; ++k) sums[k].re *= share, sums[k].im *= share;
  const int coefficient_count = (p.highest_degree + 1) * (p.highest_degree + 3);
  for (int k = 0; k < p.degrees; ++k) {
    store_degree(p, k, degrees[k], sums + degrees[k].first_harmonic, bonds.first_of_degree + p.highest_degree + 1,
                 arrays.numbers + coefficient_count, row);
  }
}
