// For potentials that are a Coulomb term alone.
SHARED_STRUCT(NoDispersionParameters) { real cutoff_squared; };

#ifdef DEVICE
typedef NoDispersionParameters PairParameters;

DEVICE PairTerm pair_term(const PairParameters p, const Pair pair) { return pair_term_of(0, 0); }
#endif
