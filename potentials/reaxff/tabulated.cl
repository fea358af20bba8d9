// The van der Waals and Coulomb energies under the keyword `tabulate`, from the host's own cubic splines. A pair of
// elements has four entries for each interval: the energy and -force / r of the one, and then of the other. An entry
// holds the coefficients of a polynomial in the distance, in Angstroms, from the end of its interval.
#pragma once

PAIR_PARAMETERS(ReaxVanDerWaalsTable) {
  FORMULA_CUTOFF;
  real spacing, inverse_spacing, intervals, first_interval;
};

// `scale` is as in coulomb.cl.
COULOMB_PARAMETERS(ReaxCoulombTable) {
  FORMULA_CUTOFF;
  real spacing, inverse_spacing, intervals, first_interval;
  real scale;
};

#ifdef DEVICE
// `splines` points to a term's two entries in the pair's first interval, which also serves all shorter distances.
DEVICE PairTerm looked_up(GLOBAL const real4* splines, const real r_squared, const real spacing,
                          const real inverse_spacing, const real intervals, const real scale) {
  const real r = sqrt(r_squared) * LENGTH_UNIT;
  const int interval = (int)fmax(fmin(r * inverse_spacing, intervals), REAL(1.0));
  const real x = r - (interval + 1) * spacing;
  const real4 e = splines[4 * (interval - 1)], f = splines[4 * (interval - 1) + 1];
  return pair_term_of(scale * (e.x + x * (e.y + x * (e.z + x * e.w))),
                      -scale * (LENGTH_UNIT * LENGTH_UNIT) * (f.x + x * (f.y + x * (f.z + x * f.w))));
}

DEVICE PairTerm pair_term(const PairParameters p, const Pair pair) {
  return looked_up(pair.tables + 4 * (int64)p.first_interval, pair.r_squared, p.spacing, p.inverse_spacing, p.intervals,
                   1);
}

DEVICE PairTerm coulomb_term(const CoulombParameters p, const Pair pair, const real weight) {
  return looked_up(pair.tables + 4 * (int64)p.first_interval + 2, pair.r_squared, p.spacing, p.inverse_spacing,
                   p.intervals, p.scale * LENGTH_UNIT);
}
#endif
