// The styles whose base classes are in LAMMPS's EXTRA-MOLECULE package.
#include "angle_cosine_periodic.h"
#include "angle_fourier.h"
#include "dihedral_fourier.h"
#include "improper_fourier.h"
#include "lammps/core/bind/device_bonded.h"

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

// Binds dihedral_style fourier, E = sum of K_i (1 + cos(n_i phi - d_i)), by collecting its terms into one series.
struct DihedralFourier : PlainBonded<DihedralFourier, LAMMPS_NS::DihedralFourier> {
  using PlainBonded::PlainBonded;
  FourierTorsion parameters(int t) {
    TorsionSeries series(table);
    for (int j = 0; j < nterms[t]; ++j)
      series.add_barrier(k[t][j], multiplicity[t][j], cos_shift[t][j], sin_shift[t][j]);
    return series.parameters();
  }
};

struct ImproperFourier : PlainBonded<ImproperFourier, LAMMPS_NS::ImproperFourier> {
  using PlainBonded::PlainBonded;

  // The CPU style hands its forces to the tally in an order of its own, which only the centroid virial shows.
  void init_style() override {
    PlainBonded::init_style();
    keep_on_host_if(wants_centroid_stress(lmp), "centroid stress");
  }

  FourierImproper parameters(int t) const { return {k[t] * C0[t], k[t] * C1[t], k[t] * C2[t], 1.0 * all[t]}; }
};

}  // namespace

extern "C" void mdaccel_register_EXTRA_MOLECULE(void* handle) {
  auto* lmp = static_cast<LAMMPS*>(handle);
  add_bonded<AngleCosinePeriodic>(lmp, "cosine/periodic");
  add_bonded<AngleFourier>(lmp, "fourier");
  add_bonded<DihedralFourier>(lmp, "fourier");
  add_bonded<ImproperFourier>(lmp, "fourier");

  for (const char* name : {"fene/nm", "gaussian", "harmonic/shift", "harmonic/shift/cut", "nonlinear"})
    declare_plain_host_force(lmp, "bond", name);
  for (const char* name : {"cosine/delta", "cosine/shift", "cosine/shift/exp", "fourier/simple", "gaussian", "quartic"})
    declare_plain_host_force(lmp, "angle", name);
  for (const char* name : {"cosine/shift/exp", "helix", "nharmonic", "quadratic"})
    declare_plain_host_force(lmp, "dihedral", name);
  for (const char* name : {"cossq", "distance", "ring"}) declare_plain_host_force(lmp, "improper", name);
}

}  // namespace mdaccel::lammps
