// The dispersion of pair_style lj/charmm/coul/charmm and lj/charmm/coul/long, with the switch S of charmm_switch.cl:
//   E = 4 epsilon ((sigma / r)^12 - (sigma / r)^6) S(r)
// epsilon is an energy, and sigma is a distance.
// MacKerell et al, J Phys Chem, 102, 3586 (1998).
#include "potentials/pair/lj/charmm_switch.cl"
#include "potentials/pair/lj/lennard_jones.cl"

SHARED_STRUCT(LjCharmmParameters) {
  real cutoff_squared, sigma_squared, four_epsilon;
  MEMBER(CharmmSwitch) taper;
};

#ifdef DEVICE
typedef LjCharmmParameters PairParameters;

DEVICE PairTerm pair_term(const PairParameters p, const Pair pair) {
  const PairTerm term = lennard_jones(p.four_epsilon, p.sigma_squared, pair.r_squared);
  const Dual taper = charmm_switch(p.taper, pair.r_squared);
  return pair_term_of(term.energy * taper.value, term.force_over_r * taper.value - 2 * term.energy * taper.slope);
}
#endif
