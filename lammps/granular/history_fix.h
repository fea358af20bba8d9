#pragma once

#include <functional>
#include <vector>

#include "fix_neigh_history.h"
#include "lammps/core/bind/scheduled_fix.h"
#include "lammps/core/host/host.h"
#include "potentials/granular/laws.h"

namespace mdaccel::lammps {

/// Stands in for the fix that keeps a granular pair style's histories. LAMMPS keeps them with each atom between runs
/// and during a rebuild, and beside the style's list otherwise. While the style is on the device they stay with the
/// atoms, so that exchanges, sorts and restart files are LAMMPS's own code.
class HistoryFix : public LAMMPS_NS::FixNeighHistory, public MayGoByOrder {
 public:
  using FixNeighHistory::FixNeighHistory;

  /// Runs `work`, in which any fix NEIGH_HISTORY that LAMMPS makes is of this class.
  static void standing_in(LAMMPS* lmp, const std::function<void()>& work);

  /// Gives the fix its hooks if the pair style is on the host, and takes them away if not. It precedes Modify::init.
  /// `turns` says whether the device's histories have a turning part, which goes by the order of LAMMPS's half list.
  void follow_pair_style(bool is_on_device, bool turns);
  /// Gives the ghosts their atoms' contacts, if a restart file may hold two histories for a pair. It is for a set-up.
  void share_restarted_contacts();
  bool has_contacts_of_ghosts() const { return has_contacts_of_ghosts_; }

  void pre_exchange() override;
  void post_neighbor() override;
  int pack_forward_comm(int count, int* atoms, double* buffer, int is_shifted, int* shift) override;
  void unpack_forward_comm(int count, int first, double* buffer) override;

  /// These three are those of ContactHost.
  void get_contacts(int i, const granular::HistoryColumns& columns, std::vector<HostContact>& contacts) const;
  void clear_contacts();
  void set_contacts(int i, const granular::HistoryColumns& columns, const std::vector<HostContact>& contacts);

  /// Runs `work` while the history of atoms i and j stands beside the first entry of i's list, as single() needs.
  void showing_pair(int i, int j, const std::function<void()>& work);

 private:
  bool is_beside_list_ = false;
  bool has_contacts_of_ghosts_ = false;
  bool has_been_set_up_ = false;
  /// These two have a place for each atom, of which showing_pair uses one.
  std::vector<int*> flags_;
  std::vector<double*> values_;
};

}  // namespace mdaccel::lammps
