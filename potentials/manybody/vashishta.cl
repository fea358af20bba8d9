// The two-body term of pair_style vashishta. The three-body term is in bond_angle.cl.
//   E = H / r^eta + Zi Zj exp(-r / lambda1) / r - D exp(-r / lambda4) / r^4 - W / r^6 - end_slope r + offset
// The last two terms bring energy and force to 0 at the cutoff. The lambdas are distances, and H, ZiZj, D and W are
// each in energy times the power of distance that divides it. ZiZj includes the Coulomb constant.
// Vashishta, Kalia, Rino, Phys Rev B, 41, 12197 (1990).
// Vashishta, Kalia, Nakano, Rino, J Appl Phys, 101, 103515 (2007).
SHARED_STRUCT(VashishtaParameters) {
  real cutoff_squared, H, eta, ZiZj, inverse_lambda1, D, inverse_lambda4, W, end_slope, offset;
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
  const real rough_steric = p.H * pow(pair.r_squared, -p.eta / 2);
  const real steric = fma(rough_steric, -p.eta / 2 * pair.lost_square * inverse_square, rough_steric);
  const real coulomb = p.ZiZj * exp(-p.inverse_lambda1 * r) * inverse_r;
  const real dipole = p.D * exp(-p.inverse_lambda4 * r) * inverse_fourth;
  const real dispersion = p.W * inverse_fourth * inverse_square;
  const real force_times_r = p.eta * steric + (1 + p.inverse_lambda1 * r) * coulomb -
                             (4 + p.inverse_lambda4 * r) * dipole - 6 * dispersion + p.end_slope * r;
  return pair_term_of(steric + coulomb - dipole - dispersion - p.end_slope * r + p.offset,
                      force_times_r * inverse_square);
}
#endif
