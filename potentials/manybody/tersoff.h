// Tersoff potentials: the plain one, Kumagai's modification, and either with a ZBL core.
#pragma once

#include "lib/forces/pair/pair_matrix.h"
#include "potentials/pair/zbl_screening.h"

namespace mdaccel {

#include "potentials/manybody/tersoff_bond.cl"
#include "potentials/manybody/tersoff_repulsion.cl"

/// The potential acts as if every distance were longer by `shift`, which goes into the parameters.
struct TersoffRange {
  double shift, middle, half_width, third_harmonic;
  bool has_core;
  double core_radius, core_steepness;

  double cutoff() const { return std::max(0.0, middle + half_width - shift); }

  /// exp(-decay r) where the taper begins.
  double decayed(double decay) const { return std::exp(-decay * (middle - half_width)); }

  template <typename Parameters>
  void store(const NumberFormat& format, Parameters& p) const {
    p.has_core = has_core;
    const double inner = (middle - half_width - shift) / format.length_unit;
    p.envelope.inner = inner;
    p.envelope.inner_remainder = inner - p.envelope.inner;
    p.envelope.width = 2 * half_width / format.length_unit;
    p.envelope.third = third_harmonic;
    p.envelope.core_radius = (core_radius - shift) / format.length_unit;
    p.envelope.core_steepness = core_steepness * format.length_unit;
  }
};

struct TersoffRepulsion {
  static constexpr const char* formula = "potentials/manybody/tersoff_repulsion.cl";
  double cutoff, height, decay;
  TersoffRange range;
  ZblScreening nuclei;

  KernelParams params(const NumberFormat& format) const {
    return format.params<TersoffRepulsionParameters>([&](auto& p) {
      p.cutoff_squared = format.squared(cutoff);
      p.shift = range.shift / format.length_unit;
      p.decay = decay * format.length_unit;
      range.store(format, p);
      p.height = height * range.decayed(decay);
      nuclei.store(format, p.nuclei);
    });
  }
};

/// The screening that Tersoff files with a core are fitted with. `coulomb_constant` is in energy times angstroms.
inline ZblScreening tersoff_core(double z_i, double z_j, double coulomb_constant, double bohr_radius) {
  const double charges = coulomb_constant * z_i * z_j;
  const double per_length = (std::pow(z_i, 0.23) + std::pow(z_j, 0.23)) / (0.8854 * bohr_radius);
  return {{0.1818 * charges, 0.5099 * charges, 0.2802 * charges, 0.02817 * charges},
          {3.2 * per_length, 0.9423 * per_length, 0.4029 * per_length, 0.2016 * per_length}};
}

struct TersoffAngle {
  double cosine, floor, rise, width, bump, bump_decay;

  /// gamma (1 + c^2 / d^2 - c^2 / (d^2 + (cos - h)^2)), in a form without the difference that a float cannot take.
  static TersoffAngle original(double gamma, double c, double d, double h) {
    return {h, gamma, gamma * c * c / (d * d), d * d, 0, 0};
  }
};

struct TersoffBond {
  static constexpr const char* formula = "potentials/manybody/tersoff_bond.cl";
  double depth, decay, beta, n, order_power, asymmetry;
  int m;
  TersoffAngle angle;
  TersoffRange range;

  double reach() const { return range.cutoff(); }
  /// The attraction of a bond that is half as long as the cutoff.
  double energy_scale() const { return depth * std::exp(-decay * range.middle / 2); }

  KernelParams params(const NumberFormat& format) const {
    return format.params<TersoffBondParameters>([&](auto& p) {
      p.decay = decay * format.length_unit;
      p.beta = beta;
      p.n = n;
      p.order_power = order_power;
      p.asymmetry = asymmetry * format.length_unit;
      p.m = m;
      p.cosine = angle.cosine;
      p.floor = angle.floor;
      p.rise = angle.rise;
      p.width = angle.width;
      p.bump = angle.bump;
      p.bump_decay = angle.bump_decay;
      range.store(format, p);
      p.depth = depth * range.decayed(decay);
    });
  }
};

}  // namespace mdaccel
