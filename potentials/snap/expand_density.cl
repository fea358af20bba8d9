// The expansion of each atom's neighbor density:
//   u^j = U^j(1, 0) + sum over neighbors of w U^j(a, b)
// The pairs (p, q) are cut into groups whose sums fit a thread's registers.
#include "potentials/snap/wigner.cl"

// Points to one atom's neighbors, of which a channel has the slots from `first` to before `end`, and to its expansion.
typedef struct {
  GLOBAL const real4* points;
  GLOBAL const real* weights;
  int first, end;
  real self_weight;
  GLOBAL Complex* u;
} Density;

// Names the pairs (p, q) of a group: those from (first_p, first_q) up to (last_p, last_q).
typedef struct {
  int first_p, first_q, last_p, last_q;
} Group;

DEVICE bool is_in_group(const Group group, const int p, const int q) {
  return p + q <= TWOJMAX && (p > group.first_p || q >= group.first_q) && (p < group.last_p || q <= group.last_q);
}

// Returns z times one of its powers. The power 0 is real, which the compiler may not make use of by itself.
DEVICE Complex next_power(const Complex power, const Complex z, const int exponent) {
  return exponent == 0 ? complex_scaled(power.re, z) : complex_product(power, z);
}

// Adds one neighbor to a group's sums. Each has the four products of the real and imaginary parts of a^p and b^q.
DEVICE void add_neighbor(real4* sum, const Group group, const real4 point, const real weight) {
  const Complex a = {point.x, point.y}, b = {point.z, point.w};
  const real x = argument_at(point);
  Complex a_p = {weight, 0};
  OVER_TRIPLES
  for (int p = 0; p < group.first_p; ++p) a_p = next_power(a_p, a, p);
  OVER_TRIPLES
  for (int p = group.first_p; p <= group.last_p; ++p) {
    Complex b_q = {1, 0};
    OVER_TRIPLES
    for (int q = 0; q <= TWOJMAX; ++q) {
      Jacobi jacobi = {{0, 0}, {0, 0}};
      OVER_TRIPLES
      for (int n = 0; n < DEGREES; ++n) {
        if (!is_in_group(group, p, q) || p + q + 2 * n > TWOJMAX) continue;
        jacobi = next_order(jacobi, p, q, n, x);
        sum->x += a_p.re * b_q.re * jacobi.present.value;
        if (q > 0) sum->y += a_p.re * b_q.im * jacobi.present.value;
        if (p > 0) sum->z += a_p.im * b_q.re * jacobi.present.value;
        if (p > 0 && q > 0) sum->w += a_p.im * b_q.im * jacobi.present.value;
        ++sum;
      }
      b_q = next_power(b_q, b, q);
    }
    a_p = next_power(a_p, a, p);
  }
}

DEVICE void store_entry(const Density density, const int entry, const real re, const real im, const real own) {
  if (entry == SNAP_NONE) return;
  density.u[entry * SNAP_TILE] = make_complex(norms[entry] * re + own, norms[entry] * im);
}

DEVICE void store_group(const Density density, const real4* sum, const Group group) {
  OVER_TRIPLES
  for (int p = group.first_p; p <= group.last_p; ++p) {
    OVER_TRIPLES
    for (int q = 0; q <= TWOJMAX; ++q) {
      OVER_TRIPLES
      for (int n = 0; n < DEGREES; ++n) {
        if (!is_in_group(group, p, q) || p + q + 2 * n > TWOJMAX) continue;
        const real4 s = *sum++;
        store_entry(density, plain_entry(p, q, n), s.x - s.w, s.y + s.z, q == 0 ? density.self_weight : 0);
        store_entry(density, entry_with_conjugate_b(p, q, n), s.x + s.w, s.z - s.y, 0);
        store_entry(density, entry_with_conjugate_a(p, q, n), s.x + s.w, s.y - s.z, 0);
      }
    }
  }
}

DEVICE void expand_group(const Density density, const Group group) {
  real4 sums[LARGEST_GROUP];
  OVER_TRIPLES
  for (int k = 0; k < LARGEST_GROUP; ++k) sums[k].x = sums[k].y = sums[k].z = sums[k].w = 0;
  if (density.first < density.end) {
    // Each neighbor is requested a turn ahead, to hide the latency of device memory.
    real4 next_point = density.points[density.first * SNAP_TILE];
    real next_weight = density.weights[density.first * SNAP_TILE];
#pragma unroll 1
    for (int slot = density.first + 1; slot <= density.end; ++slot) {
      const real4 point = next_point;
      const real weight = next_weight;
      const int ahead = min(slot, density.end - 1) * SNAP_TILE;
      next_point = density.points[ahead], next_weight = density.weights[ahead];
      add_neighbor(sums, group, point, weight);
    }
  }
  store_group(density, sums, group);
}

// A task is one group of one channel. GROUPS has a GROUP for each.
KERNEL expand_density(const SnapLaunch launch, GLOBAL const int* elements, GLOBAL const int* ends,
                      GLOBAL const real4* points, GLOBAL const real* weights, GLOBAL Complex* u,
                      GLOBAL const Status* status) {
  const Place place = place_of_thread(launch, status);
  if (!place.is_active || elements[place.atom] == SNAP_NONE) return;
  const int channel = place.task % launch.channels;
  const int first_slot = first_row_of(place.atom, launch.slots);
  GLOBAL const int* end = ends + first_row_of(place.atom, launch.channels) + channel * SNAP_TILE;
  const bool has_self = launch.has_self_in_all_channels || channel == elements[place.atom];
  const Density density = {points + first_slot,
                           weights + first_slot,
                           channel == 0 ? 0 : end[-SNAP_TILE],
                           *end,
                           (real)(has_self ? 1 : 0),
                           u + first_row_of(place.atom, launch.channels * ENTRIES) + channel * ENTRIES * SNAP_TILE};
#define GROUP(index, first_p, first_q, last_p, last_q)      \
  if (place.task / launch.channels == index) {              \
    const Group group = {first_p, first_q, last_p, last_q}; \
    expand_group(density, group);                           \
  }
  GROUPS
}
