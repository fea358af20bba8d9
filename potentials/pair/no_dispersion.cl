// For potentials that are a Coulomb term alone.
#pragma once

// Displaced charges interact only while their atoms are within the cutoff.
PAIR_PARAMETERS(NoDispersion) { FORMULA_CUTOFF; };

#ifdef DEVICE
DEVICE PairTerm pair_term(const PairParameters p, const Pair pair) { return pair_term_of(0, 0); }
#endif
