#pragma once

#include <algorithm>

#include "lammps/core/host/host.h"
#include "lib/forces/kspace/distributed_mesh.h"

namespace mdaccel::lammps {

/// Lets a CPU PPPM style, with its parallel FFT, solve for charges that a device has spread. It then sees no atoms.
template <typename CpuStyle>
class WithHostMesh : public CpuStyle, public DistributedMesh {
 public:
  using CpuStyle::CpuStyle;

  TermTotals solve(const std::vector<double>& charges, Tallies tallies) override {
    using namespace LAMMPS_NS;
    const Temporarily given(charges_, &charges);
    const Temporarily no_atoms(this->atom->nlocal, 0);
    const Temporarily no_ghosts(this->atom->nghost, 0);
    const Temporarily no_slab(this->slabflag, 0);
    const bool per_atom = tallies == Tallies::per_atom;
    CpuStyle::compute(tallies == Tallies::none ? 0 : ENERGY_GLOBAL | (per_atom ? ENERGY_ATOM : 0),
                      tallies == Tallies::none ? 0 : VIRIAL_PAIR | (per_atom ? VIRIAL_ATOM : 0));
    TermTotals totals{std::exchange(this->energy, 0)};
    std::swap_ranges(totals.virial.begin(), totals.virial.end(), this->virial);
    return totals;
  }

  std::vector<double> tally_brick(int column) override {
    return copy_of(std::array{this->u_brick, this->v0_brick, this->v1_brick, this->v2_brick, this->v3_brick,
                              this->v4_brick, this->v5_brick}
                       .at(column));
  }

  std::vector<double> gradient_brick(int axis) override {
    return copy_of(std::array{this->vdx_brick, this->vdy_brick, this->vdz_brick}.at(axis));
  }

  std::array<double, 6> self_force() const override {
    std::array<double, 6> amplitudes{};
    for (int k = 0; k < 6; ++k) amplitudes[k] = 2 * this->sf_coeff[k];
    return amplitudes;
  }

 protected:
  /// Fills the density brick from the device's charges during solve(), and otherwise from the host's atoms.
  void make_rho() override {
    if (charges_ == nullptr) return CpuStyle::make_rho();
    std::transform(charges_->begin(), charges_->end(), start_of(this->density_brick),
                   [&](double charge) { return charge * this->delvolinv; });
  }

 private:
  template <typename Number>
  Number* start_of(Number*** brick) const {
    return &brick[this->nzlo_out][this->nylo_out][this->nxlo_out];
  }

  template <typename Number>
  std::vector<double> copy_of(Number*** brick) const {
    return {start_of(brick), start_of(brick) + this->ngrid};
  }

  const std::vector<double>* charges_ = nullptr;
};

}  // namespace mdaccel::lammps
