// The first pass of the angular-dependent potential, which finds each atom's rho, mu and lambda; see adp.cl.
#include "kernels/forces/pair/moments.h"
#include "potentials/adp/adp_parameters.cl"
#include "potentials/eam/eam_embedding.cl"

typedef AdpPairParameters PairParameters;

// Returns the neighbor's rho, u and w.
DEVICE RadialWeights radial_weights(const PairParameters p, const real r_squared, GLOBAL const real4* tables) {
  const real r = r_squared * reciprocal_root(r_squared);
  const TablePlace place = graded_place(p.grid, r, tables).place;
  const RadialWeights weights = {look_up(tables, p.density_at_center, place).value,
                                 look_up(tables, p.dipole, place).value, look_up(tables, p.quadrupole, place).value};
  return weights;
}

// Returns (mu . mu + Lambda : Lambda) / 2.
DEVICE real distortion_energy(const Moments moments) {
  return (real3_dot(moments.dipole, moments.dipole) + squared_norm(moments.quadrupole)) / 2;
}
