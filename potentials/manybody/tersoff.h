// The Tersoff potentials of pair_style tersoff, tersoff/mod, tersoff/mod/c and tersoff/zbl:
//   E = 1/2 sum over i and j of f_C(r_ij) (A exp(-lambda1 r_ij) - b_ij B exp(-lambda2 r_ij) + c0)
// The repulsion is in tersoff_repulsion.cl, the attraction and its bond order b_ij in tersoff_bond.cl, and the cutoff
// function f_C in tersoff_envelope.cl. The structs here are in the host's units: A, B and c0 are energies, the lambdas
// and A_F are in 1/distance, and R, D, r_C and shift are distances. Tersoff, Phys Rev B, 37, 6991 (1988), and 39, 5566
// (1989). For tersoff/mod: Kumagai, Izumi, Hara, Sakai, Comp. Mat. Science, 39, 457 (2007). For tersoff/mod/c, the only
// one with a c0: Purja Pun, Mishin, Phys Rev B, 95, 224103 (2017).
#pragma once

#include "lib/forces/pair/pair_matrix.h"
#include "potentials/pair/zbl_screening.h"

namespace mdaccel {

#include "potentials/manybody/tersoff_bond.cl"
#include "potentials/manybody/tersoff_repulsion.cl"

/// Describes the cutoff function, which falls from R - D to R + D, and the Fermi function of a ZBL core. The potential
/// acts as if every distance were longer by `shift`, which goes into the kernel parameters.
struct TersoffRange {
  double shift, R, D, third_harmonic;
  bool has_core;
  double r_C, A_F;

  double cutoff() const { return std::max(0.0, R + D - shift); }

  /// Returns exp(-lambda r) at r = R - D, where the cutoff function begins to fall.
  double decayed(double lambda) const { return std::exp(-lambda * (R - D)); }

  /// Fills `has_core` and `envelope` in either term's kernel parameters.
  template <typename Parameters>
  void store(const NumberFormat& format, Parameters& p) const {
    p.has_core = has_core;
    const double inner = (R - D - shift) / format.length_unit;
    p.envelope.inner = inner;
    p.envelope.inner_remainder = inner - p.envelope.inner;
    p.envelope.width = 2 * D / format.length_unit;
    p.envelope.third = third_harmonic;
    p.envelope.r_C = (r_C - shift) / format.length_unit;
    p.envelope.A_F = A_F * format.length_unit;
  }
};

/// Holds the coefficients of tersoff_repulsion.cl for one pair of types.
struct TersoffRepulsion {
  static constexpr const char* formula = "potentials/manybody/tersoff_repulsion.cl";
  double cutoff, A, lambda1, c0;
  TersoffRange range;
  ZblScreening nuclei;

  KernelParams params(const NumberFormat& format) const {
    return format.params<TersoffRepulsionParameters>([&](auto& p) {
      p.cutoff_squared = format.squared(cutoff);
      p.shift = range.shift / format.length_unit;
      p.lambda1 = lambda1 * format.length_unit;
      p.c0 = c0;
      range.store(format, p);
      p.A_inner = A * range.decayed(lambda1);
      nuclei.store(format, p.nuclei);
    });
  }
};

/// Returns the screening that tersoff/zbl files are fitted with, for the atomic numbers z_i and z_j. `coulomb_constant`
/// is in energy times angstroms, and `bohr_radius` in angstroms.
inline ZblScreening tersoff_core(double z_i, double z_j, double coulomb_constant, double bohr_radius) {
  const double charges = coulomb_constant * z_i * z_j;
  const double per_length = (std::pow(z_i, 0.23) + std::pow(z_j, 0.23)) / (0.8854 * bohr_radius);
  return {{0.1818 * charges, 0.5099 * charges, 0.2802 * charges, 0.02817 * charges},
          {3.2 * per_length, 0.9423 * per_length, 0.4029 * per_length, 0.2016 * per_length}};
}

/// Holds the coefficients of g(theta) in Kumagai's form; see tersoff_bond.cl.
struct TersoffAngle {
  double h, c1, c2, c3, c4, c5;

  /// Converts Tersoff's g = gamma (1 + c^2 / d^2 - c^2 / (d^2 + (cos(theta) - h)^2)) to that form, which avoids a
  /// difference that a float cannot resolve.
  static TersoffAngle original(double gamma, double c, double d, double h) {
    return {h, gamma, gamma * c * c / (d * d), d * d, 0, 0};
  }
};

/// Holds the coefficients of tersoff_bond.cl for one triplet of elements.
struct TersoffBond {
  static constexpr const char* formula = "potentials/manybody/tersoff_bond.cl";
  double B, lambda2, beta, n, order_power, lambda3;
  int m;
  TersoffAngle angle;
  TersoffRange range;

  double reach() const { return range.cutoff(); }
  /// Returns the attraction of a bond that is half as long as R.
  double energy_scale() const { return B * std::exp(-lambda2 * range.R / 2); }

  KernelParams params(const NumberFormat& format) const {
    return format.params<TersoffBondParameters>([&](auto& p) {
      p.lambda2 = lambda2 * format.length_unit;
      p.beta = beta;
      p.n = n;
      p.order_power = order_power;
      p.lambda3 = lambda3 * format.length_unit;
      p.m = m;
      p.h = angle.h;
      p.c1 = angle.c1;
      p.c2 = angle.c2;
      p.c3 = angle.c3;
      p.c4 = angle.c4;
      p.c5 = angle.c5;
      range.store(format, p);
      p.B_inner = B * range.decayed(lambda2);
    });
  }
};

}  // namespace mdaccel
