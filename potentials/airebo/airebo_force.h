#pragma once

#include <array>

#include "lib/forces/pair/scattering_pair_force.h"
#include "lib/neighbor/displacement_watch.h"
#include "lib/neighbor/near_list.h"
#include "potentials/airebo/airebo.h"

namespace mdaccel {

/// Computes an AireboPotential. One kernel finds the bonds of all packed atoms, a second follows paths along them, and
/// a third scatters the forces that depend on bond orders. The pair loop gathers those, and adds the dispersion of
/// distant pairs. A rank needs nothing of the others but its ghosts' positions.
class AireboForce : public ScatteringPairForce {
 public:
  AireboForce(Context& context, Atoms& atoms, PackedAtoms& packed);

  void set_potential(const Potential& potential, const RulesFor& rules_for) override;
  ScatteredSums& scattered() override { return scattered_; }
  void list_sums(std::vector<BlockSums*>& sums) override;
  TermTotals totals() override;
  /// Returns the energies of REBO, of the dispersion and of the torsions, from the last compute with tallies.
  std::array<double, 3> energies();

 private:
  const AireboPotential& airebo() const { return static_cast<const AireboPotential&>(*potential_); }
  bool has_pairs() const { return list_.longest_cutoff() > 0; }
  /// Sets the cutoffs of a list, for pairs of elements that matter as far as `reach` says.
  void set_cutoffs(NearList& list, const std::function<double(int elements)>& reach) const;
  void set_exclusions(const ListRules& rules);
  /// Puts what the kernels read of the atoms' IDs, order, groups and molecules into packed order.
  void pack_roster();
  void build_lists(Haste haste) override;
  void launch_passes(const Request& request) override;

  /// Returns how many bonds each atom has room for.
  int bond_rows() const;
  /// These two return how many threads share an atom's bonds, and its close pairs.
  int bond_lanes() const;
  int pair_lanes() const { return context_.threads_per_atom(atoms_.planned()); }
  /// These two return how many threads take all those, in whole blocks.
  std::size_t bond_threads() const { return in_whole_blocks(bond_lanes()); }
  std::size_t pair_threads() const { return airebo().has_dispersion() ? in_whole_blocks(pair_lanes()) : 0; }
  std::size_t in_whole_blocks(int lanes) const;
  /// Returns the AireboLaunch of a kernel that reads this list.
  KernelParams launch_for(const NearList& list) const;
  const Buffer& room_in(BlockSums& sums, Tallies tallies, std::size_t threads);
  void mend_lists();
  void find_bonds();
  void follow_paths(Tallies tallies);
  void scatter_couples(Tallies tallies);

  ScatteredSums scattered_;
  NearList bond_candidates_;
  NearList close_candidates_;
  DisplacementWatch displacements_;
  BlockSums bond_tallies_;
  BlockSums path_tallies_;
  BlockSums close_tallies_;
  bool has_exclusions_ = false;
  int rule_count_ = 0;
  int crowding_message_ = 0;

  /// The kernels' arguments have these names.
  Buffer coefficients_, knots_, elements_, listed_types_, rules_;
  Buffer groups_, molecules_, ids_, places_;
  Buffer sites_, bonds_, partners_, close_pairs_, close_counts_;
};

}  // namespace mdaccel
