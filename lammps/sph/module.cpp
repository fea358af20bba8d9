// The styles whose base classes are in LAMMPS's SPH package.
#include "lammps/core/bind/device_pair.h"
#include "lammps/core/bind/registry.h"
#include "pair_sph_heatconduction.h"
#include "pair_sph_lj.h"
#include "pair_sph_taitwater.h"
#include "potentials/fluids/sph_flow.cl"
#include "potentials/fluids/sph_heat.cl"

namespace mdaccel::lammps {
namespace {

using formulas::SphFlow;

// Binds an SPH style with pressure and viscosity. It reads the extrapolated velocities vest, and adds to desph and
// drho.
template <typename CpuStyle>
struct Flow : OnDevice<CpuStyle> {
  using OnDevice<CpuStyle>::OnDevice;

  // Returns the long-range correction to each atom's P / rho^2, for a kernel of this range.
  virtual double tail(double /*range*/) const { return 0; }
  bool weighs_special_bonds() const override { return false; }
  double* velocities() override { return flat(this->atom->vest); }

  Potential potential(const PairSlot& slot) override {
    const double* mass = this->atom->mass;
    return pair_potential(this->pair_matrix(slot, [&](int i, int j) {
      const double range = this->cut[i][j];
      return SphFlow{range, mass[i] * mass[j] * formulas::lucy_steepness(range, this->domain->dimension),
                     this->viscosity[i][j], mass[i], tail(range)};
    }));
  }

  void take_aux_output(int i, const Vec3& sums) override {
    this->atom->desph[i] += sums[0];
    this->atom->drho[i] += sums[1];
  }
};

// Binds pair_style sph/taitwater, whose pressures follow Tait's equation of state.
struct TaitWater : Flow<LAMMPS_NS::PairSPHTaitwater> {
  using Flow::Flow;

  ExtraValues extra_of(int i) override {
    const int type = atom->type[i];
    return SphFlow::extra(atom->rho[i], SphFlow::tait_pressure(atom->rho[i], rho0[type], B[type]), soundspeed[type]);
  }
};

// Binds pair_style sph/lj. Pressures and sound speeds come from the CPU style's equation of state, which is that of
// Ree, Journal of Chemical Physics, 73, 5401 (1980).
struct LennardJonesFluid : Flow<LAMMPS_NS::PairSPHLJ> {
  using Flow::Flow;

  void init_style() override {
    Flow::init_style();
    if (!is_on_device() || comm->me != 0) return;
    error->warning(FLERR,
                   "mdaccel: pair sph/lj adds its long-range correction once for each pair. The CPU style adds it "
                   "again for every earlier neighbor in its list, so the results differ");
  }

  double tail(double range) const override { return SphFlow::lennard_jones_tail(range); }

  ExtraValues extra_of(int i) override {
    double pressure = 0;
    double sound_speed = 0;
    LJEOS2(atom->rho[i], atom->esph[i], atom->cv[i], &pressure, &sound_speed);
    return SphFlow::extra(atom->rho[i], pressure, sound_speed);
  }
};

// Binds pair_style sph/heatconduction. It passes on the host's energies and densities, and adds to desph.
struct Heat : PlainPair<Heat, LAMMPS_NS::PairSPHHeatConduction> {
  using PlainPair::PlainPair;

  formulas::SphHeat parameters(int i, int j) const {
    return formulas::SphHeat::of(cut[i][j], domain->dimension, alpha[i][j], atom->mass[i], atom->mass[j]);
  }

  bool weighs_special_bonds() const override { return false; }
  ExtraValues extra_of(int i) override { return formulas::with_fine_extra(atom->esph[i], atom->rho[i]); }
  void take_aux_output(int i, const Vec3& sums) override { atom->desph[i] += sums[0]; }
};

}  // namespace

extern "C" void mdaccel_register_SPH(void* handle) {
  auto* lmp = static_cast<LAMMPS*>(handle);
  add_pair<TaitWater>(lmp, "sph/taitwater");
  add_pair<LennardJonesFluid>(lmp, "sph/lj");
  add_pair<Heat>(lmp, "sph/heatconduction");
}

}  // namespace mdaccel::lammps
