#pragma once

#include <algorithm>
#include <limits>

#include "kernels/forces/pair/records.h"
#include "lammps/core/bind/device_pair.h"
#include "lammps/manybody/host_splines.h"
#include "lib/forces/pair/moment_force.h"
#include "pair_adp.h"
#include "potentials/adp/adp.h"

namespace mdaccel::lammps {

/// Binds pair_style adp. Where the host supplies the ghosts, its exchange carries the device's rows of moments.
class PairAdpGpu : public OnDevice<LAMMPS_NS::PairADP> {
 public:
  using OnDevice::OnDevice;

  bool weighs_special_bonds() const override { return false; }

  // The CPU style gives atoms outside the included group no embedding energy.
  std::string unsupported_reason() const override { return neighbor->includegroup != 0 ? "neigh_modify include" : ""; }

  Potential potential(const PairSlot& slot) override {
    std::vector<EamType> types(atom->ntypes);
    auto pairs = pair_matrix(slot, [&](int i, int j) {
      types[i - 1].embedding = type2frho[i];
      return AdpPair{cutmax, type2rhor[j][i], type2rhor[i][j], type2z2r[i][j], type2u2r[i][j], type2w2r[i][j]};
    });
    // Unlike EAM's, the embedding energy keeps its last value above the table.
    EamSplines eam{dr,
                   drho,
                   std::numeric_limits<double>::infinity(),
                   splines_from(rhor_spline, nrhor, nr),
                   splines_from(z2r_spline, nz2r, nr),
                   splines_from(frho_spline, nfrho, nrho)};
    return angular_dependent(std::move(pairs), std::move(types),
                             {std::move(eam), splines_from(u2r_spline, nu2r, nr), splines_from(w2r_spline, nw2r, nr)});
  }

  PairForce& place_term(System& system, std::size_t index, int /*part*/, const PairPotential& /*formula*/) override {
    return system.place_term<MomentForce>(index);
  }

  void exchange_fp(double* rows) override {
    const Temporarily in_transit(moments_, rows);
    comm->forward_comm(this);
  }

  int pack_forward_comm(int count, int* atoms, double* buffer, int is_shifted, int* shifts) override {
    if (moments_ == nullptr) return PairADP::pack_forward_comm(count, atoms, buffer, is_shifted, shifts);
    for (int k = 0; k < count; ++k) buffer = std::copy_n(row(atoms[k]), MOMENT_COUNT, buffer);
    return count * MOMENT_COUNT;
  }

  void unpack_forward_comm(int count, int first, double* buffer) override {
    if (moments_ == nullptr) return PairADP::unpack_forward_comm(count, first, buffer);
    for (int k = 0; k < count; ++k, buffer += MOMENT_COUNT) std::copy_n(buffer, MOMENT_COUNT, row(first + k));
  }

 private:
  bool device_can_run() const override { return unsupported_reason().empty(); }
  double* row(int index) { return moments_ + static_cast<std::size_t>(index) * MOMENT_ROW; }

  /// This is null except during exchange_fp.
  double* moments_ = nullptr;
};

}  // namespace mdaccel::lammps
