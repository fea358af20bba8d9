// angle_style cosine/squared/restricted, the potential of restricted_bending.cl. K is an energy.
#include "potentials/bonded/restricted_bending.cl"

BONDED_PARAMETERS(RestrictedAngle, "angles/restricted_angle", 3) { accum k, cosine0; };

#ifdef DEVICE
DEVICE ValueAndGradient bonded_energy(const BondedParameters p, Shape* shape) {
  return restricted_bending(cosine_at(shape, 0, 1, 2), p.k, p.cosine0);
}
#endif
