// Steinbach and Brooks's force switch. Each power r^-2n of the Lennard-Jones energy is shifted inside the inner cutoff,
// and beyond it is proportional to (r^-n - cutoff^-n)^2. As in LAMMPS, the force there is the plain one times CHARMM's
// switch, and is not the energy's slope.
#include "potentials/pair/lj/charmm_switch.cl"
#include "potentials/pair/lj/lennard_jones.cl"

SHARED_STRUCT(LjForceSwitchParameters) {
  real cutoff_squared, sigma_squared, four_epsilon;
  MEMBER(CharmmSwitch) taper;
  // (inner cutoff / cutoff)^3
  real cubed_ratio;
};

#ifdef DEVICE
typedef LjForceSwitchParameters PairParameters;

// The factor on r^-2n, given the nth powers of r and of the inner cutoff, both over the cutoff.
DEVICE real force_switched(const real power, const real inner_power) {
  return power > inner_power ? (1 - power) * (1 - power) / (1 - inner_power) : 1 - power * power / inner_power;
}

DEVICE PairTerm pair_term(const PairParameters p, const Pair pair) {
  const real reach = sqrt(pair.r_squared / p.cutoff_squared), cube = reach * reach * reach;
  const real ratio_squared = p.sigma_squared * reciprocal(pair.r_squared);
  const real sixth = ratio_squared * ratio_squared * ratio_squared;
  return pair_term_of(
      p.four_epsilon * sixth *
          (sixth * force_switched(cube * cube, p.cubed_ratio * p.cubed_ratio) - force_switched(cube, p.cubed_ratio)),
      lennard_jones(p.four_epsilon, p.sigma_squared, pair.r_squared).force_over_r *
          charmm_switch(p.taper, pair.r_squared).value);
}
#endif
