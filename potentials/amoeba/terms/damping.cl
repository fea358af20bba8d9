// How the two force fields weaken electrostatics at short range. HIPPO splits a site into a point core and a *valence*,
// whose multipole is a smeared density. All of an AMOEBA site counts as valence, and only induction is damped.
#pragma once

#include "potentials/amoeba/terms/slater.cl"

#if IS_HIPPO

DEVICE Multipole core_of(const Site site) { return lone_charge(site.damping[0]); }
DEVICE Multipole valence_of(const Site site) {
  Multipole valence = site.multipole;
  valence.charge -= site.damping[0];
  return valence;
}

DEVICE Ladder valence_with_point(const Span span, const Site site, const Site other) {
  return penetrated_by_point(bare_ladder(span), span, site.damping[1]);
}
DEVICE Ladder dipole_with_dipole(const Span span, const Site site, const Site other) {
  return penetrated_by_density(bare_ladder(span), span, site.damping[1], other.damping[1]);
}

#else

DEVICE Multipole core_of(const Site site) { return lone_charge(0); }
DEVICE Multipole valence_of(const Site site) { return site.multipole; }

// Thole, Chem. Phys. 59, 341 (1981), smears a charge as exp(-u), with u = a r^3 / sqrt(polarizability * the other's).
// Fields and forces need only rungs 1 to 4.
DEVICE Ladder dipole_with_dipole(const Span span, const Site site, const Site other) {
  const real reduced = span.r * reciprocal(site.damping[0] * other.damping[0]);
  const real u = fmin(site.damping[1], other.damping[1]) * reduced * reduced * reduced, decay = exp(-u);
  Ladder b = bare_ladder(span);
  b.at[1] *= 1 - decay;
  b.at[2] *= 1 - (1 + u) * decay;
  b.at[3] *= 1 - (1 + u * (1 + REAL(0.6) * u)) * decay;
  b.at[4] *= 1 - (1 + u * (1 + u * (2 + u) * (REAL(9.0) / 35))) * decay;
  return b;
}
DEVICE Ladder valence_with_point(const Span span, const Site site, const Site other) {
  return dipole_with_dipole(span, site, other);
}

#endif
