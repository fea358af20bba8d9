// E = height (1 + cos(pi r / cutoff))
SHARED_STRUCT(SoftParameters) { real cutoff_squared, height, inverse_cutoff; };

#ifdef DEVICE
typedef SoftParameters PairParameters;

DEVICE PairTerm pair_term(const PairParameters p, const Pair pair) {
  const real r = sqrt(pair.r_squared), turns = r * p.inverse_cutoff;
  return pair_term_of(p.height * (1 + cospi(turns)), r > 0 ? p.height * PI * p.inverse_cutoff * sinpi(turns) / r : 0);
}
#endif
