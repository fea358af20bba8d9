// The Coulomb term of pair_style lj/charmm/coul/charmm, with the switch S of charmm_switch.cl:
//   E = C q_i q_j S(r) / r
// As in LAMMPS, the force is the plain one times S too, and is not the energy's slope.
// MacKerell et al, J Phys Chem, 102, 3586 (1998).
#include "potentials/pair/lj/charmm_switch.cl"

SHARED_STRUCT(SwitchedParameters) {
  real cutoff_squared;
  MEMBER(CharmmSwitch) taper;
};

#ifdef DEVICE
typedef SwitchedParameters CoulombParameters;

DEVICE PairTerm coulomb_term(const CoulombParameters p, const Pair pair, const real weight) {
  const real inverse_r = reciprocal_root(pair.r_squared);
  const real energy = weight * inverse_r * charmm_switch(p.taper, pair.r_squared).value;
  return pair_term_of(energy, energy * inverse_r * inverse_r);
}
#endif
