// The work on a mesh before and between its two Fourier transforms. With m = k / (2 pi), b = pi m / alpha and the
// splines' moduli B, the influence is
//
//   Coulomb      G = exp(-b^2) / (pi V m^2 B)
//   dispersion   G = -(pi^(3/2) alpha^3 / (3 V B)) ((1 - 2 b^2) exp(-b^2) + 2 sqrt(pi) b^3 erfc(b))
#include "potentials/amoeba/mesh/splines.cl"

#define ROOT_PI REAL(1.77245385090551602730)

// Turns the fixed-point sums into reals, and clears them. With `copies_first`, both parts get the first.
KERNEL take_density(const MeshLayout mesh, GLOBAL const AmoebaProgress* progress, const int copies_first,
                    GLOBAL int64* density, GLOBAL MeshValue* values) {
  const int point = thread_index();
  if (point >= mesh.size[0] * mesh.size[1] * mesh.size[2] || mesh_idles(mesh, progress)) return;
  const real step = 1 / (real)mesh.steps_per_unit;
  const MeshValue value = {step * density[2 * point], step * density[2 * point + !copies_first]};
  values[point] = value;
  density[2 * point] = density[2 * point + 1] = 0;
}

// Returns V B G, and its slope by m^2.
DEVICE Dual influence(const real m_squared, const real alpha) {
  const real per_m_squared = PI * PI / (alpha * alpha), b_squared = per_m_squared * m_squared;
  // LAMMPS leaves out the same waves.
  if (alpha == 0 || m_squared == 0 || b_squared >= 50) return make_dual(0, 0);
  const real gauss = exp(-b_squared);
#if IS_DISPERSION
  const real scale = -PI * ROOT_PI / 3 * alpha * alpha * alpha, b = sqrt(b_squared),
             rest = ROOT_PI * b * erfc(b) - gauss;
  return make_dual(scale * (gauss + 2 * b_squared * rest), 3 * scale * per_m_squared * rest);
#else
  const real value = gauss / (PI * m_squared);
  return make_dual(value, -value * (1 + b_squared) / m_squared);
#endif
}

// Returns the spectrum of one part, given the complex mesh's at k and at -k.
DEVICE MeshValue spectrum_of(const int part, const MeshValue at_k, const MeshValue opposite) {
  const MeshValue spectrum = {(part == 0 ? at_k.first + opposite.first : at_k.second + opposite.second) / 2,
                              (part == 0 ? at_k.second - opposite.second : opposite.first - at_k.first) / 2};
  return spectrum;
}

DEVICE real in_phase(const MeshValue a, const MeshValue b) { return a.first * b.first + a.second * b.second; }

// Multiplies each part by its influence. The result is stored at -k, so that a forward transform brings it back.
KERNEL convolve(const MeshLayout mesh, GLOBAL const AmoebaProgress* progress, GLOBAL const Status* status,
                const Convolution with, GLOBAL const real* inverse_moduli, GLOBAL const MeshValue* spectrum,
                GLOBAL const MeshValue* permanent, GLOBAL MeshValue* potential, GLOBAL accum* tallies) {
  const int point = thread_index();
  accum tally[TALLY_COUNT] = {0, 0, 0, 0, 0, 0, 0};
  if (point < mesh.size[0] * mesh.size[1] * mesh.size[2] && !mesh_idles(mesh, progress)) {
    GLOBAL const accum* inverse_edges = BOX_OF(status)->inverse;
    const accum inverse_volume = inverse_edges[0] * inverse_edges[1] * inverse_edges[2];
    real m[3], factors[2] = {(real)inverse_volume, (real)inverse_volume};
    int opposite = 0, stride = 1, first_of_axis = 0;
    UNROLLED for (int axis = 0; axis < 3; ++axis) {
      const int size = mesh.size[axis], index = point / stride % size;
      m[axis] = (2 * index < size ? index : index - size) * (real)inverse_edges[axis];
      UNROLLED for (int n = 0; n < 2; ++n) factors[n] *= inverse_moduli[with.first_modulus[n] + first_of_axis + index];
      opposite += (index == 0 ? 0 : size - index) * stride;
      stride *= size, first_of_axis += size;
    }
    MeshValue parts[2];
    Dual g[2];
    UNROLLED for (int n = 0; n < 2; ++n) {
      parts[n] = spectrum_of(n, spectrum[point], spectrum[opposite]);
      g[n] = product(make_dual(factors[n], 0), influence(m[0] * m[0] + m[1] * m[1] + m[2] * m[2], with.alpha[n]));
    }
    const MeshValue result = {g[0].value * parts[0].first - g[1].value * parts[1].second,
                              g[0].value * parts[0].second + g[1].value * parts[1].first};
    potential[opposite] = result;
#if TALLIES
    real power[2] = {with.squares[0] * in_phase(parts[0], parts[0]), with.squares[1] * in_phase(parts[1], parts[1])};
    power[1] += with.cross * in_phase(parts[0], parts[1]);
    if (with.with_permanent != 0) {
      const MeshValue p = spectrum_of(1, permanent[point], permanent[opposite]);
      power[1] += with.with_permanent * (in_phase(p, parts[0]) + in_phase(p, parts[1]));
    }
    // The sites gather all the energy but that of k = 0.
    tally[0] = point == 0 ? with.uniform_term * inverse_volume : 0;
    const accum energy = tally[0] + with.electric / 2 * (g[0].value * power[0] + g[1].value * power[1]);
    const accum3 wave = make_accum3(m[0], m[1], m[2]);
    tally[1] = tally[2] = tally[3] = energy;
    add_moment(tally, wave, scaled(with.electric * (g[0].slope * power[0] + g[1].slope * power[1]), wave));
#endif
  }
#if TALLIES
  LOCAL_ARRAY accum scratch[BLOCK_SIZE];
  REDUCE_BLOCK(tally, TALLY_COUNT, 0, true, tallies + (with.first_tally + block_index()) * TALLY_COUNT, 1, scratch);
#endif
}
