// E = 0. It stands in for the dispersion where a potential is a Coulomb term alone, as in pair_style coul/cut.
#pragma once

// Virtual sites interact only while their atoms are within this cutoff.
PAIR_PARAMETERS(NoDispersion) { FORMULA_CUTOFF; };

#ifdef DEVICE
DEVICE PairTerm pair_term(const PairParameters p, const Pair pair) { return pair_term_of(0, 0); }
#endif
