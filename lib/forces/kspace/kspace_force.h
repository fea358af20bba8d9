#pragma once

#include <optional>

#include "lib/forces/force_term.h"
#include "lib/forces/virtual_sites.h"
#include "lib/ops/task.h"

namespace mdaccel {

/// What every Ewald-like sum is given.
struct Electrostatics {
  Box box;
  /// For a slab, the cell is so many times as high as the box.
  double slab_volfactor = 1;
  /// The parameter g of erfc(g r).
  double g_ewald = 0;
  /// A factor on the whole term.
  double scale = 1;
  double net_charge = 0;
  double sum_of_squared_charges = 0;
  bool removes_slab_dipole = false;
  bool has_z_force = true;

  /// The matrix whose columns are the cell's edges.
  BoxMatrix edges() const;
  double volume() const;
};

/// The part of Coulomb's law that pair terms leave out. Its totals are those of all ranks.
class KSpaceForce : public ForceTerm {
 public:
  using ForceTerm::ForceTerm;

  /// Switches to charges off their atoms, which the caller must then set.
  VirtualSites& use_virtual_sites();

  bool reaches_remote() const override { return virtual_sites_.has_value(); }
  void compute(Buffer& forces, ForceUpdate update, Tallies tallies) final {
    compute_after({}, forces, update, tallies);
  }
  void add_after(const Work& earlier, Buffer& forces, Tallies tallies) final {
    compute_after(earlier, forces, ForceUpdate::add, tallies);
  }
  /// Without the energy of a slab's dipole.
  TermTotals totals() override;
  double slab_energy() const;

  Electrostatics settings;

 protected:
  /// Does the sum over waves, for the owned atoms' charges at `positions`. `earlier`, if there is any, must be called
  /// before `forces` are touched.
  virtual void sum_kspace(const Work& earlier, const Buffer& positions, Buffer& forces, ForceUpdate update,
                          Tallies tallies) = 0;
  /// `strength` is a factor on the potential.
  KernelParams box_params(ForceUpdate update, double strength = 1) const;

 private:
  void compute_after(const Work& earlier, Buffer& forces, ForceUpdate update, Tallies tallies);
  void measure_slab(const Buffer& positions);
  void correct(const Buffer& forces, const Buffer& atom_tallies);
  double coulomb_constant() const { return settings.scale * atoms_.coulomb_constant(); }
  /// The energy of a charge q with itself and the neutralizing background is q (first q + second).
  std::array<double, 2> self_energy() const;

  std::optional<VirtualSites> virtual_sites_;
  BlockSums moments_{context_};
  double dipole_ = 0;
  double second_moment_ = 0;
};

}  // namespace mdaccel
