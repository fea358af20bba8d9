// The pair part, shifted so that it ends with neither energy nor force:
// E = steric / r^eta + coulomb exp(-a r) / r - dipole exp(-b r) / r^4 - dispersion / r^6 - end_slope r + offset
SHARED_STRUCT(VashishtaParameters) {
  real cutoff_squared, steric, eta, coulomb, coulomb_decay, dipole, dipole_decay, dispersion, end_slope, offset;
};

#ifdef DEVICE
typedef VashishtaParameters PairParameters;

DEVICE PairTerm pair_term(const PairParameters p, const Pair pair) {
  const real rough = reciprocal_root(pair.r_squared);
  const Length length = root(pair.r_squared, pair.lost_square, rough);
  // Hundreds of terms nearly cancel in a force, so each power of 1 / r is rounded only once.
  const real r = length.value, inverse_r = fma(rough, fma(-r, rough, 1) - length.remainder * rough, rough);
  const real rough_square = rough * rough,
             inverse_square = fma(rough_square, fma(-pair.r_squared, rough_square, 1) - pair.lost_square * rough_square,
                                  rough_square);
  const real inverse_fourth = inverse_square * inverse_square;
  const real rough_steric = p.steric * pow(pair.r_squared, -p.eta / 2);
  const real steric = fma(rough_steric, -p.eta / 2 * pair.lost_square * inverse_square, rough_steric);
  const real coulomb = p.coulomb * exp(-p.coulomb_decay * r) * inverse_r;
  const real dipole = p.dipole * exp(-p.dipole_decay * r) * inverse_fourth;
  const real dispersion = p.dispersion * inverse_fourth * inverse_square;
  const real force_times_r = p.eta * steric + (1 + p.coulomb_decay * r) * coulomb - (4 + p.dipole_decay * r) * dipole -
                             6 * dispersion + p.end_slope * r;
  return pair_term_of(steric + coulomb - dipole - dispersion - p.end_slope * r + p.offset,
                      force_times_r * inverse_square);
}
#endif
