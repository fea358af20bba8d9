#pragma once

#include <array>
#include <memory>
#include <optional>

#include "lib/forces/pair/scattering_pair_force.h"
#include "lib/neighbor/displacement_watch.h"
#include "lib/neighbor/near_list.h"
#include "potentials/reaxff/reaxff.h"

namespace mdaccel {

/// Holds the terms of ReaxFF's energy on one rank, in kcal/mol.
struct ReaxEnergies {
  double bond, coordination, lone_pair, angle, penalty, coalition, hydrogen_bond, torsion, conjugation;
  /// With ACKS2, `coulomb` includes its kinetic energy.
  double van_der_waals, coulomb, polarization;
};

/// Holds the bonds of one owned atom for the host.
struct ReaxAtomBonds {
  /// `arm` points to the partner, in Angstroms.
  struct Bond {
    int partner_id;
    double order;
    Vec3 arm;
  };

  /// This is the sum over all bonds, however weak.
  double total_order;
  double lone_pairs;
  std::vector<Bond> bonds;
};

/// Computes a ReaxPotential. Two kernels find the network of bonds, three take the terms of the energy on it, and two
/// turn their slopes into forces; see network.cl. The pair loop gathers those, and adds the nonbonded terms. A rank
/// needs nothing of the others but its ghosts' positions and charges.
class ReaxForce : public ScatteringPairForce {
 public:
  ReaxForce(Context& context, Atoms& atoms, PackedAtoms& packed);

  void set_potential(const Potential& potential, const RulesFor& rules_for) override;
  /// Names the array with ACKS2's potentials, in eV, which are the first of each atom's `width` accums.
  void take_potentials_from(std::weak_ptr<AtomArray> potentials, int width);
  ScatteredSums& scattered() override { return scattered_; }
  void list_sums(std::vector<BlockSums*>& sums) override;
  TermTotals totals() override;
  /// Returns the terms of the last compute with tallies.
  ReaxEnergies energies();

  /// Returns whether the network of the last compute is still there, which it is until the atoms are sorted or loaded.
  bool has_network() const;
  /// Returns each owned atom's bonds of at least this order, in the host's order of atoms. They are those of the last
  /// compute if has_network, and otherwise of the present positions.
  std::vector<ReaxAtomBonds> bonds_from(double least_order);

 private:
  const ReaxPotential& reax() const { return static_cast<const ReaxPotential&>(*potential_); }
  bool has_distant_terms() const { return reax().has_hydrogen_bonds() || reax().coefficients().has_acks2; }
  /// Returns how many rows and slots the network has; see network.cl.
  int centers() const { return atoms_.total() > atoms_.owned() ? atoms_.owned() + ghosts() : atoms_.owned(); }
  int ghosts() const { return packed_.count() - atoms_.total(); }
  int slots() const { return candidates_.rows() * ENTRIES_PER_WORD; }
  /// Returns how many threads share a center's bonds.
  int lanes() const;
  /// Returns the ReaxLaunch of a kernel whose list has so many rows.
  KernelParams launch_params(int rows) const;

  void build_lists(Haste haste) override;
  void launch_passes(const Request& request) override;
  void find_network();
  /// Launches a kernel that works on the network with a ledger. It takes `more` after the arguments that all of them
  /// have. `sums` gets so many columns, unless it is null.
  template <typename... More>
  void launch_on_network(geryon::Kernel& kernel, std::size_t threads, Tallies tallies, BlockSums* sums, int columns,
                         const More&... more);

  ScatteredSums scattered_;
  NearList candidates_;
  DisplacementWatch displacements_;
  BlockSums atom_sums_, chain_sums_, distant_sums_, stretch_sums_;
  std::weak_ptr<AtomArray> potentials_;
  int potential_width_ = 0;
  int rule_count_ = 0;
  KernelParams general_;
  /// These are the atoms' generation and the precision of the last compute, unless a sort has followed it.
  std::optional<std::pair<std::uint64_t, Precision>> network_of_;

  /// The kernels' arguments have these names.
  Buffer real_tables_, orders_, elements_, rules_;
  Buffer raw_sites_, sites_, site_slopes_;
  Buffer raw_bonds_, bonds_, strong_, own_slopes_, bond_slopes_;
};

}  // namespace mdaccel
