// Turns the parameters of LAMMPS's manual into those of the formulas under potentials/pair/, which have the equations.
#include "lib/api/styles/pair_halves.h"
#include "lib/forces/pair/formula.h"
#include "potentials/pair/beck.cl"
#include "potentials/pair/born.cl"
#include "potentials/pair/buckingham.cl"
#include "potentials/pair/colloid.cl"
#include "potentials/pair/cosine_squared.cl"
#include "potentials/pair/gauss.cl"
#include "potentials/pair/lj/lj_charmm.h"
#include "potentials/pair/lj/lj_class2.cl"
#include "potentials/pair/lj/lj_cut.h"
#include "potentials/pair/lj/lj_expand.cl"
#include "potentials/pair/lj/lj_powers.cl"
#include "potentials/pair/lj/lj_smooth_linear.cl"
#include "potentials/pair/lj/lj_soft_core.cl"
#include "potentials/pair/lj/lj_tapered.cl"
#include "potentials/pair/lj/mie.cl"
#include "potentials/pair/morse.cl"
#include "potentials/pair/no_dispersion.cl"
#include "potentials/pair/soft.cl"
#include "potentials/pair/uhlenbeck_ford.cl"
#include "potentials/pair/yukawa.cl"
#include "potentials/pair/yukawa_colloid.cl"
#include "potentials/pair/zbl.h"

namespace mdaccel {
namespace {

// Describes E = strength ((sigma / r)^high - (sigma / r)^low).
struct TwoPowers {
  double strength, sigma, high, low;

  // Returns Mie's potential, whose well has the depth epsilon.
  static TwoPowers mie(ValueReader& p, double epsilon, double sigma, double high, double low) {
    p.require(high > low && low > 0, "the repulsion's exponent must exceed the attraction's, which must be positive");
    return {epsilon * high / (high - low) * std::pow(high / low, low / (high - low)), sigma, high, low};
  }

  Derivatives at(double r) const {
    const double a = strength * std::pow(sigma / r, high);
    const double b = strength * std::pow(sigma / r, low);
    return {a - b, (low * b - high * a) / r, (high * (high + 1) * a - low * (low + 1) * b) / (r * r)};
  }
};

struct Well {
  explicit Well(ValueReader& p) : epsilon(p("epsilon")), sigma(p("sigma")) {}
  Derivatives at(double r) const { return TwoPowers{4 * epsilon, sigma, 12, 6}.at(r); }

  double epsilon, sigma;
};

LjCutPair lj_cut(const HalfInput& in) {
  const Well well(in.p);
  return {{well.epsilon, well.sigma, in.cutoff, in.shift(well.at(in.cutoff).value)}};
}

formulas::LjExpand lj_expand(const HalfInput& in) {
  const Well well(in.p);
  const double delta = in.p("delta");
  return {in.cutoff + delta, well.epsilon, well.sigma, delta, in.shift(well.at(in.cutoff).value)};
}

formulas::LjClass2 lj_class2(const HalfInput& in) {
  const Well well(in.p);
  const double cube = std::pow(well.sigma / in.cutoff, 3);
  return {in.cutoff, well.epsilon, well.sigma, in.shift(well.epsilon * cube * cube * (2 * cube - 3))};
}

template <typename Formula>
Formula of_powers(const HalfInput& in, const TwoPowers& e) {
  return {in.cutoff, e.strength, e.sigma, e.high, e.low, in.shift(e.at(in.cutoff).value)};
}

formulas::LjPowers lj96_cut(const HalfInput& in) {
  const Well well(in.p);
  return of_powers<formulas::LjPowers>(in, {4 * well.epsilon, well.sigma, 9, 6});
}

formulas::LjPowers lj_spica(const HalfInput& in) {
  const Well well(in.p);
  const int n = in.p.whole("n", 9, 12);
  const int m = in.p.whole("m", 4, 6);
  in.p.require(n == 12 || (n == 9 && m == 6), "n and m must be 9 6, 12 4, 12 5 or 12 6");
  return of_powers<formulas::LjPowers>(in, TwoPowers::mie(in.p, well.epsilon, well.sigma, n, m));
}

formulas::Mie mie_cut(const HalfInput& in) {
  const Well well(in.p);
  const double high = in.p("gammaR");
  return of_powers<formulas::Mie>(in, TwoPowers::mie(in.p, well.epsilon, well.sigma, high, in.p("gammaA")));
}

formulas::Mie nm_cut(const HalfInput& in) {
  const double n = in.p("n");
  const double m = in.p("m");
  const double sigma = in.p("r0") * std::pow(m / n, 1 / (n - m));
  return of_powers<formulas::Mie>(in, TwoPowers::mie(in.p, in.p("E0"), sigma, n, m));
}

LjCharmmPair lj_charmm(const HalfInput& in) {
  return {in.cutoff, checked_inner(in, in.p("inner")), in.p("epsilon"), in.p("sigma")};
}

LjForceSwitchPair lj_charmmfsw(const HalfInput& in) { return {lj_charmm(in)}; }

formulas::LjTapered lj_gromacs(const HalfInput& in) {
  const Well well(in.p);
  const double inner = checked_inner(in, in.p("inner"));
  const ForceSwitch s(well.at(in.cutoff), in.cutoff - inner);
  return {in.cutoff, well.epsilon, well.sigma, -s.offset, inner * inner, 1, 0, 0, 0, s.cubic, s.quartic};
}

// Beyond the inner cutoff, a quartic goes on with two derivatives, and those two end at 0.
formulas::LjTapered lj_smooth(const HalfInput& in) {
  const Well well(in.p);
  const double inner = checked_inner(in, in.p("inner"));
  const double t = in.cutoff - inner;
  const auto [value, slope, curvature] = well.at(inner);
  const double cubic = -(3 * slope + 2 * curvature * t) / (3 * t * t);
  const double quartic = (2 * slope + curvature * t) / (4 * t * t * t);
  const double last = value + t * (slope + t * (curvature / 2 + t * (cubic + t * quartic)));
  return {in.cutoff, well.epsilon, well.sigma,    in.shift(last), inner * inner, 0,
          value,     slope,        curvature / 2, cubic,          quartic};
}

// From the inflection point on, a cubic takes energy and force to 0.
formulas::LjTapered lj_cubic(const HalfInput& in) {
  const Well well(in.p);
  const double inner = std::pow(26.0 / 7, 1.0 / 6) * in.p.positive("sigma");
  const double cutoff = inner * 67 / 48;
  const Derivatives start = well.at(inner);
  const double cubic = -start.slope / (3 * std::pow(cutoff - inner, 2));
  return {cutoff, well.epsilon, well.sigma, 0, inner * inner, 0, start.value, start.slope, 0, cubic, 0};
}

formulas::LjSmoothLinear lj_smooth_linear(const HalfInput& in) {
  const Well well(in.p);
  const Derivatives end = well.at(in.cutoff);
  return {in.cutoff, well.epsilon, well.sigma, end.value - in.cutoff * end.slope, -end.slope};
}

formulas::LjSoftCore lj_cut_soft(const HalfInput& in) {
  const double lambda = in.p("lambda");
  const double depth = std::pow(lambda, in.p("n")) * in.p("epsilon");
  const double sigma = in.p.positive("sigma");
  const double core = in.p("alpha_LJ") * (1 - lambda) * (1 - lambda);
  const double s = core + std::pow(in.cutoff / sigma, 6);
  return {in.cutoff, depth, sigma, core, in.shift(4 * depth * (1 / s - 1) / s)};
}

formulas::Morse morse_pair(const HalfInput& in) {
  ValueReader& p = in.p;
  const double decay = std::exp(-p("alpha") * (in.cutoff - p("r0")));
  return {in.cutoff, p("D0"), p("alpha"), p("r0"), in.shift(p("D0") * decay * (decay - 2))};
}

formulas::Buckingham buck(const HalfInput& in) {
  ValueReader& p = in.p;
  const double last = p("A") * std::exp(-in.cutoff / p.positive("rho")) - p("C") / std::pow(in.cutoff, 6);
  return {in.cutoff, p("A"), 1 / p("rho"), p("C"), in.shift(last)};
}

formulas::Born padded_born(const HalfInput& in, double padding, double special_padding) {
  ValueReader& p = in.p;
  const double r = in.cutoff;
  const double last =
      p("A") * std::exp((p("sigma") - r) / p.positive("rho")) - p("C") / std::pow(r, 6) + p("D") / std::pow(r, 8);
  return {r, p("A"), 1 / p("rho"), p("sigma"), p("C"), p("D"), in.shift(last), padding, special_padding};
}

formulas::Born born(const HalfInput& in) { return padded_born(in, 0, 0); }
formulas::Born born_cs(const HalfInput& in) {
  return padded_born(in, shell_padding, partner_padding * partner_padding);
}

formulas::Yukawa yukawa(const HalfInput& in) {
  ValueReader& p = in.p;
  return {in.cutoff, p("A"), p("kappa"), in.shift(p("A") * std::exp(-p("kappa") * in.cutoff) / in.cutoff)};
}

formulas::YukawaColloid yukawa_colloid(const HalfInput& in) {
  return {in.cutoff, in.p("A"), in.p.positive("kappa"), 0};
}

formulas::Soft soft(const HalfInput& in) { return {in.cutoff, in.p("A"), 1 / in.cutoff}; }

formulas::Gauss gauss(const HalfInput& in) {
  ValueReader& p = in.p;
  return {in.cutoff, p("A"), p("B"), in.shift(p("A") * std::exp(-p("B") * in.cutoff * in.cutoff))};
}

formulas::Beck beck(const HalfInput& in) {
  return {in.cutoff, in.p("A"), in.p("B"), in.p("a"), in.p("alpha"), in.p("beta")};
}

formulas::UhlenbeckFord ufm(const HalfInput& in) {
  const double epsilon = in.p("epsilon");
  const double rate = std::pow(in.p.positive("sigma"), -2);
  return {in.cutoff, epsilon, rate, 1, in.shift(-epsilon * std::log1p(-std::exp(-rate * in.cutoff * in.cutoff)))};
}

formulas::CosineSquared cosine_squared(const HalfInput& in) {
  const Well well(in.p);
  const double width = in.cutoff - well.sigma;
  const bool has_core = in.p.find("wca").value_or(0) != 0;
  in.p.require(width > 0 || (width == 0 && has_core), "the cutoff must exceed sigma, or equal it under wca");
  return {in.cutoff, width > 0 ? well.epsilon : 0, has_core ? well.epsilon : 0, well.sigma, width > 0 ? 1 / width : 0};
}

formulas::Colloid colloid(const HalfInput& in) {
  const double d1 = in.p("d1");
  const double d2 = in.p("d2");
  in.p.require(d1 >= 0 && d2 >= 0, "the diameters must not be negative");
  return {in.cutoff, in.p("A"), in.p("sigma"), std::max(d1, d2) / 2, std::min(d1, d2) / 2, 0};
}

// The universal screening function is that of Ziegler, Biersack and Littmark, with the digits of LAMMPS's manual.
ZblPair zbl(const HalfInput& in) {
  const Units& constants = in.circumstances.units;
  const double z1 = in.p.positive("Z1");
  const double z2 = in.p.positive("Z2");
  const double length = 0.46850 * constants.angstrom / (std::pow(z1, 0.23) + std::pow(z2, 0.23));
  ZblScreening nuclei{{0.18175, 0.50986, 0.28022, 0.02817}, {3.19980, 0.94229, 0.40290, 0.20162}};
  const double r = in.cutoff;
  Derivatives end{};
  for (int k = 0; k < 4; ++k) {
    nuclei.strength[k] *= z1 * z2 * constants.qqr2e * constants.qelectron * constants.qelectron;
    nuclei.decay[k] /= length;
    const double term = nuclei.strength[k] * std::exp(-nuclei.decay[k] * r) / r;
    const double rate = nuclei.decay[k] + 1 / r;
    end = {end.value + term, end.slope - rate * term, end.curvature + (rate * rate + 1 / (r * r)) * term};
  }
  const double inner = checked_inner(in, in.p("inner"));
  const ForceSwitch s(end, r - inner);
  return {r, inner, s.cubic, s.quartic, s.offset, nuclei};
}

formulas::NoDispersion no_pair_energy(const HalfInput& in) { return {in.cutoff}; }

}  // namespace

const HalfStyles& distance_halves() {
  using H = HalfStyle;
  static const HalfStyles halves{
      {"beck", {H::cannot_shift, beck}},
      {"born", {0, born}},
      {"born/cs", {0, born_cs}},
      {"buck", {0, buck}},
      {"colloid", {H::cannot_shift, colloid}},
      {"cosine/squared", {0, cosine_squared}},
      {"gauss", {0, gauss}},
      {"lj/charmm", {H::mixes_arithmetically | H::has_14_pairs, lj_charmm}},
      {"lj/charmmfsw", {H::mixes_arithmetically, lj_charmmfsw}},
      {"lj/class2", {H::mixes_by_sixth_power, lj_class2}},
      {"lj/cubic", {H::mixes | H::finds_own_cutoff, lj_cubic}},
      {"lj/cut", {H::mixes, lj_cut}},
      {"lj/cut/soft", {H::mixes, lj_cut_soft}},
      {"lj/expand", {H::mixes, lj_expand}},
      {"lj/gromacs", {H::mixes, lj_gromacs}},
      {"lj/smooth", {H::mixes, lj_smooth}},
      {"lj/smooth/linear", {H::mixes, lj_smooth_linear}},
      {"lj/spica", {0, lj_spica}},
      {"lj96/cut", {H::mixes, lj96_cut}},
      {"mie/cut", {H::mixes, mie_cut}},
      {"morse", {0, morse_pair}},
      {"nm/cut", {0, nm_cut}},
      {"soft", {H::mixes, soft}},
      {"ufm", {H::mixes, ufm}},
      {"yukawa", {H::mixes, yukawa}},
      {"yukawa/colloid", {H::mixes | H::cannot_shift, yukawa_colloid}},
      {"zbl", {H::mixes | H::ignores_special_bonds, zbl}},
      {"zero", {H::mixes, no_pair_energy}},
  };
  return halves;
}

}  // namespace mdaccel
