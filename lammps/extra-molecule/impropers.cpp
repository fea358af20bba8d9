// These are the improper styles of LAMMPS's EXTRA-MOLECULE package.
#include "improper_cossq.h"
#include "improper_distance.h"
#include "improper_fourier.h"
#include "improper_ring.h"
#include "lammps/core/private_members.h"
#include "lammps/extra-molecule/departures.h"
#include "lammps/extra-molecule/styles.h"

namespace mdaccel::lammps {

MDACCEL_OPEN_MEMBER(ImproperDistance, k, double*);
MDACCEL_OPEN_MEMBER(ImproperDistance, chi, double*);

namespace {

// Binds a style that hands its forces to the tally in an order of its own, which only the centroid virial shows.
template <typename Style, typename CpuStyle>
struct WithoutCentroids : PlainBonded<Style, CpuStyle> {
  using PlainBonded<Style, CpuStyle>::PlainBonded;

  void init_style() override {
    PlainBonded<Style, CpuStyle>::init_style();
    this->keep_on_host_if(wants_centroid_stress(this->lmp), "centroid stress");
  }
};

struct ImproperFourier : WithoutCentroids<ImproperFourier, LAMMPS_NS::ImproperFourier> {
  using WithoutCentroids::WithoutCentroids;
  FourierImproper parameters(int t) const { return {k[t] * C0[t], k[t] * C1[t], k[t] * C2[t], 1.0 * all[t]}; }
};

struct ImproperDistance : WithoutCentroids<ImproperDistance, LAMMPS_NS::ImproperDistance> {
  using WithoutCentroids::WithoutCentroids;
  DistanceImproper parameters(int t) { return {k_of(*this)[t], chi_of(*this)[t]}; }
};

struct ImproperCossq : DepartingBonded<ImproperCossq, LAMMPS_NS::ImproperCossq> {
  using DepartingBonded::DepartingBonded;
  static constexpr const char* trial = "1 60";
  SquaredCosineImproper parameters(int t) const { return {k[t], std::cos(chi[t]), std::sin(chi[t])}; }
};

// Binds improper_style ring. The CPU style's chi is a cosine.
struct ImproperRing : PlainBonded<ImproperRing, LAMMPS_NS::ImproperRing> {
  using PlainBonded::PlainBonded;
  RingImproper parameters(int t) const { return {k[t], chi[t]}; }
};

}  // namespace

void add_extra_impropers(LAMMPS* lmp) {
  add_bonded<ImproperCossq>(lmp, "cossq");
  add_bonded<ImproperDistance>(lmp, "distance");
  add_bonded<ImproperFourier>(lmp, "fourier");
  add_bonded<ImproperRing>(lmp, "ring");
}

}  // namespace mdaccel::lammps
