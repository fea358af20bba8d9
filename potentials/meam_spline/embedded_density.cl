// The density n and the embedding energy U(n) of pair_style meam/spline; meam_spline.h has the equation and the papers.
#include "potentials/meam_spline/extended_spline.cl"

// Describes a center and its neighbors j and k. rho is that of j, and U that of the center.
SHARED_STRUCT(SplineTripletParameters) { MEMBER(SplineGrid) f_j, f_k, g, rho, U; };

#ifdef DEVICE
#define EMBEDDED_TRIPLETS
typedef SplineTripletParameters TripletParameters;

// Returns f(r_j) f(r_k) g(cos theta).
DEVICE TripletTerm triplet_term(const TripletParameters p, const Length r_j, const Length r_k, const real cosine,
                                GLOBAL const real4* tables) {
  const Dual f_j = spline_of_distance(p.f_j, r_j, tables), f_k = spline_of_distance(p.f_k, r_k, tables);
  const Dual g = spline_at(p.g, cosine, 0, tables);
  const TripletTerm term = {f_j.value * f_k.value * g.value, f_j.slope * f_k.value * g.value,
                            f_j.value * f_k.slope * g.value, f_j.value * f_k.value * g.slope};
  return term;
}

// Returns rho(r) and its slope.
DEVICE Dual bond_density(const TripletParameters p, const Length r, GLOBAL const real4* tables) {
  return spline_of_distance(p.rho, r, tables);
}

// Returns U(n) - U(0) and its slope.
DEVICE Dual embedding_energy(const TripletParameters p, const accum density, GLOBAL const real4* tables) {
  return spline_at(p.U, (real)density, (real)(density - (real)density), tables);
}
#endif
