#pragma once

#include <optional>

#include "kernels/forces/group_records.h"
#include "lib/forces/force_term.h"
#include "lib/forces/virtual_sites.h"
#include "lib/ops/task.h"

namespace mdaccel {

/// Holds what every Ewald-like sum is given, in the host's units.
struct Electrostatics {
  /// The kernels take the box from the Status. This copy need be current only for totals(), and where reads_host_box
  /// says so.
  Box box;
  /// For a slab, the sum's box is so many times as high as `box`.
  double slab_volfactor = 1;
  /// This is the parameter g of erfc(g r), an inverse length.
  double g_ewald = 0;
  /// This is a factor on the whole term.
  double scale = 1;
  double net_charge = 0;
  double sum_of_squared_charges = 0;
  /// If this is set, the slab correction applies; see KSpaceForce::slab_energy.
  bool removes_slab_dipole = false;
  bool has_z_force = true;
  /// If this is set, only atoms whose charge was larger in magnitude at the last rebuild take part. The others count
  /// in the two sums above alone.
  std::optional<double> small_charge = std::nullopt;

  /// Returns the matrix whose columns are the edges of the sum's box, which slab_volfactor stretches along z.
  BoxMatrix edges() const;
  /// Returns the volume of the stretched box.
  double volume() const;
  /// Returns the slab correction's part in KSpaceForce::sum_between, from its moments over all ranks.
  std::array<double, INTERACTION_COUNT> slab_interaction(const std::vector<double>& moments, double length_unit) const;
};

/// Computes the long-range part of Coulomb's law, C q_i q_j erf(g r) / r, which the pair terms leave out:
///   E = E_k - C (g / sqrt(pi)) sum_i q_i^2 - C pi Q^2 / (2 g^2 V)
/// A subclass supplies the sum over k-vectors, E_k. This class adds the self energy, the background that neutralizes
/// the net charge Q, and the slab correction. Its totals are those of all ranks, while on
/// the device only one rank's sums are more than zeros.
class KSpaceForce : public ForceTerm {
 public:
  using ForceTerm::ForceTerm;

  /// Moves the charges onto virtual sites, and returns those for the caller to set.
  VirtualSites& use_virtual_sites();

  bool reaches_remote() const override { return virtual_sites_.has_value(); }
  bool reads_host_box() const override { return settings.removes_slab_dipole; }
  void compute(Buffer& forces, ForceUpdate update, Tallies tallies) final {
    compute_after({}, forces, update, tallies);
  }
  void add_after(const Work& earlier, Buffer& forces, Tallies tallies) final {
    compute_after(earlier, forces, ForceUpdate::add, tallies);
  }
  /// Returns the totals of the last compute with tallies, without slab_energy().
  TermTotals totals() override;
  /// Returns the energy of the slab correction at the last compute, or 0 if there is none. With the net charge Q, and
  /// the stretched box's height L and volume V, the correction is
  ///   E = (2 pi C / V) (M^2 - Q sum_i q_i z_i^2 - Q^2 L^2 / 12),  M = sum_i q_i z_i
  ///   F_z,i = -(4 pi C / V) q_i (M - Q z_i)
  /// Yeh and Berkowitz, J Chem Phys, 111, 3155 (1999).
  /// Ballenegger, Arnold, Cerda, J Chem Phys, 131, 094107 (2009), for the terms in Q.
  double slab_energy() const;
  /// Launches the sum over k-vectors between two groups A and B, at the positions and in the box of the last compute.
  /// With S for the structure factors, and C for the atoms that are in both groups,
  ///   E = (1/2) sum_k phi(k) (2 Re[S_A conj(S_B)] - |S_C|^2),  F_A = sum_k phi(k) k Im[S_A conj(S_B)]
  /// `interaction` gets INTERACTION_COUNT numbers and `moments` CHARGE_MOMENTS, all of which add up over the ranks.
  /// There must be no virtual sites.
  void sum_between(const GroupPair& groups, BlockSums& interaction, BlockSums& moments);

  /// Returns the owned atoms' charges as PackedAtoms::charges does, but with 0 for those that take no part. The first
  /// call after a sort chooses those. All ranks must call it together.
  const Buffer& summed_charges();

  Electrostatics settings;

 protected:
  /// Does the sum over k-vectors, for the owned atoms' charges at `positions`. It must call `earlier`, if there is any,
  /// before it touches `forces`.
  virtual void sum_kspace(const Work& earlier, const Buffer& positions, Buffer& forces, ForceUpdate update,
                          Tallies tallies) = 0;
  using ChargeSets = std::array<Buffer, CHARGE_SETS>;
  /// Does the work of sum_between, for the charges of A, B and C. Only one rank gets more than zeros.
  virtual void sum_sets(const Buffer& positions, const ChargeSets& charges, BlockSums& interaction) = 0;
  /// Returns the KSpaceLaunch for the kernels. `strength` is a factor on the potential.
  KernelParams launch_params(ForceUpdate update, double strength = 1) const;

 private:
  void compute_after(const Work& earlier, Buffer& forces, ForceUpdate update, Tallies tallies);
  /// Returns the same charges as summed_charges, but unscaled and in the host's order.
  const Buffer& unscaled_charges();
  /// Sums q z and q z^2 over all ranks, which waits for the device.
  void measure_slab(const Buffer& positions);
  /// Adds the slab's forces, and the per-atom energies that are not part of E_k. Either buffer may be empty.
  void correct(const Buffer& forces, const Buffer& atom_tallies);
  double coulomb_constant() const { return settings.scale * atoms_.coulomb_constant(); }
  /// Returns a and b such that a charge q has the energy q (a q + b / V) with itself and the neutralizing background.
  std::array<double, 2> self_energy() const;

  std::optional<VirtualSites> virtual_sites_;
  BlockSums moments_{context_};
  ChargeSets charge_sets_;
  /// These three hold what settings.small_charge leaves, as of the sort and the version of the charges that follow.
  Buffer takes_part_;
  Buffer kept_charges_;
  Buffer kept_packed_charges_;
  std::optional<std::uint64_t> sorts_at_choice_;
  std::optional<std::uint64_t> version_of_kept_;
  double dipole_ = 0;
  double second_moment_ = 0;
};

}  // namespace mdaccel
