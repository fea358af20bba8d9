// These are the angle styles of LAMMPS's EXTRA-MOLECULE package.
#include "angle_cosine_delta.h"
#include "angle_cosine_periodic.h"
#include "angle_cosine_shift.h"
#include "angle_cosine_shift_exp.h"
#include "angle_cosine_squared_restricted.h"
#include "angle_fourier.h"
#include "angle_fourier_simple.h"
#include "angle_gaussian.h"
#include "angle_quartic.h"
#include "lammps/extra-molecule/departures.h"
#include "lammps/extra-molecule/styles.h"
#include "potentials/bonded/tables.h"
#if __has_include("angle_mwlc.h")
#include "angle_mwlc.h"
#endif

namespace mdaccel::lammps {
namespace {

// Binds angle_style cosine/periodic, E = 2 C / n^2 (1 - B (-1)^n cos(n theta)). The CPU style's k is C / n^2.
struct AngleCosinePeriodic : PlainBonded<AngleCosinePeriodic, LAMMPS_NS::AngleCosinePeriodic> {
  using PlainBonded::PlainBonded;
  CosineAngle parameters(int t) const {
    return {2 * k[t], 0, 0, 0, (multiplicity[t] % 2 == 0 ? -2 : 2) * b[t] * k[t], 1.0 * multiplicity[t]};
  }
};

// Binds angle_style fourier, E = K (C0 + C1 cos(theta) + C2 cos(2 theta)).
struct AngleFourier : PlainBonded<AngleFourier, LAMMPS_NS::AngleFourier> {
  using PlainBonded::PlainBonded;
  CosineAngle parameters(int t) const { return {k[t] * C0[t], k[t] * C1[t], 0, 0, k[t] * C2[t], 2}; }
};

// Binds angle_style cosine/delta, E = K (1 - cos(theta - theta0)).
struct AngleCosineDelta : PlainBonded<AngleCosineDelta, LAMMPS_NS::AngleCosineDelta> {
  using PlainBonded::PlainBonded;

  void init_style() override {
    PlainBonded::init_style();
    is_mended = keeps_to_its_energy<LAMMPS_NS::AngleCosineDelta>(lmp, "1 100");
  }

  ShiftedCosineAngle parameters(int t) const {
    return {k[t], -k[t] * std::cos(theta0[t]), -k[t] * std::sin(theta0[t]), 0, is_mended ? 0.0 : 1.0};
  }

  bool is_mended = false;
};

// Binds angle_style cosine/shift, E = -U_min / 2 (1 + cos(theta - theta0)).
struct AngleCosineShift : PlainBonded<AngleCosineShift, LAMMPS_NS::AngleCosineShift> {
  using PlainBonded::PlainBonded;
  ShiftedCosineAngle parameters(int t) const { return {-k[t], -kcost[t], -ksint[t], 0.001, 0}; }
};

struct AngleExponential : PlainBonded<AngleExponential, LAMMPS_NS::AngleCosineShiftExp> {
  using PlainBonded::PlainBonded;
  ExponentialAngle parameters(int t) const { return {umin[t], a[t], doExpansion[t] ? 1.0 : 0.0, cost[t], sint[t]}; }
};

struct AngleRestricted : PlainBonded<AngleRestricted, LAMMPS_NS::AngleCosineSquaredRestricted> {
  using PlainBonded::PlainBonded;
  RestrictedAngle parameters(int t) const { return {k[t], std::cos(theta0[t])}; }
};

struct AngleFourierSimple : DepartingBonded<AngleFourierSimple, LAMMPS_NS::AngleFourierSimple> {
  using DepartingBonded::DepartingBonded;
  static constexpr const char* trial = "1 1 3";
  SimpleFourierAngle parameters(int t) const { return {k[t], C[t], N[t]}; }
};

struct AngleGaussian : PlainBonded<AngleGaussian, LAMMPS_NS::AngleGaussian> {
  using PlainBonded::PlainBonded;
  GaussianAngle parameters(int t) {
    return {force->boltz * angle_temperature[t], append_peaks(table, nterms[t], alpha[t], theta0[t], width[t]),
            1.0 * nterms[t]};
  }
};

struct AngleQuartic : PlainBonded<AngleQuartic, LAMMPS_NS::AngleQuartic> {
  using PlainBonded::PlainBonded;
  QuarticAngle parameters(int t) const { return {theta0[t], k2[t], k3[t], k4[t]}; }
};

#if __has_include("angle_mwlc.h")
struct AngleMwlc : PlainBonded<AngleMwlc, LAMMPS_NS::AngleMWLC> {
  using PlainBonded::PlainBonded;
  MeltableAngle parameters(int t) const { return {k1[t], k2[t], mu[t], force->boltz * temp[t]}; }
};
#endif

}  // namespace

void add_extra_angles(LAMMPS* lmp) {
  add_bonded<AngleCosineDelta>(lmp, "cosine/delta");
  add_bonded<AngleCosinePeriodic>(lmp, "cosine/periodic");
  add_bonded<AngleCosineShift>(lmp, "cosine/shift");
  add_bonded<AngleExponential>(lmp, "cosine/shift/exp");
  add_bonded<AngleRestricted>(lmp, "cosine/squared/restricted");
  add_bonded<AngleFourier>(lmp, "fourier");
  add_bonded<AngleFourierSimple>(lmp, "fourier/simple");
  add_bonded<AngleGaussian>(lmp, "gaussian");
  add_bonded<AngleQuartic>(lmp, "quartic");
#if __has_include("angle_mwlc.h")
  add_bonded<AngleMwlc>(lmp, "mwlc");
#endif
}

}  // namespace mdaccel::lammps
