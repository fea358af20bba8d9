// The dispersion of the lj/charmmfsw pair styles, which is switched between the cutoffs r_in and r_out:
//   E = 4 epsilon (sigma^12 u_6(r) - sigma^6 u_3(r))
//   u_n = r^-2n - (r_in r_out)^-n                          for r <= r_in
//   u_n = (r^-n - r_out^-n)^2 / (1 - (r_in / r_out)^n)     for r > r_in
// epsilon is an energy, and sigma is a distance. As in LAMMPS, the force beyond r_in is the plain one times CHARMM's
// switch, and is not the energy's slope.
// Steinbach, Brooks, J Comput Chem, 15, 667 (1994).
#include "potentials/pair/lj/charmm_switch.cl"
#include "potentials/pair/lj/lennard_jones.cl"

SHARED_STRUCT(LjForceSwitchParameters) {
  real cutoff_squared, sigma_squared, four_epsilon;
  MEMBER(CharmmSwitch) taper;
  // This is (r_in / r_out)^3.
  real cubed_ratio;
};

#ifdef DEVICE
typedef LjForceSwitchParameters PairParameters;

// Returns u_n r^2n, given (r / r_out)^n and (r_in / r_out)^n.
DEVICE real force_switched(const real power, const real inner_power) {
  return power > inner_power ? (1 - power) * (1 - power) / (1 - inner_power) : 1 - power * power / inner_power;
}

DEVICE PairTerm pair_term(const PairParameters p, const Pair pair) {
  const real r_over_cutoff = sqrt(pair.r_squared / p.cutoff_squared),
             cube = r_over_cutoff * r_over_cutoff * r_over_cutoff;
  const real ratio_squared = p.sigma_squared * reciprocal(pair.r_squared);
  const real sixth = ratio_squared * ratio_squared * ratio_squared;
  return pair_term_of(
      p.four_epsilon * sixth *
          (sixth * force_switched(cube * cube, p.cubed_ratio * p.cubed_ratio) - force_switched(cube, p.cubed_ratio)),
      lennard_jones(p.four_epsilon, p.sigma_squared, pair.r_squared).force_over_r *
          charmm_switch(p.taper, pair.r_squared).value);
}
#endif
