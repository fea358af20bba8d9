#pragma once

#include <array>
#include <functional>
#include <optional>
#include <vector>

#include "kernels/atoms/records.h"
#include "lib/atoms/atoms.h"
#include "lib/core/subsets.h"
#include "lib/domain/domain.h"

namespace mdaccel {

/// Tells the host what to do when atoms change ranks. Atoms are counted in its order.
struct ExchangePlan {
  std::vector<int> neighbor_ranks;
  /// For each neighbor rank, these are the atoms to send, with all that the host knows of them.
  std::vector<std::vector<int>> leavers;
  /// After the sending, each first atom takes the place of its second. The atoms from `kept` on are then dropped, and
  /// arrivals are appended.
  std::vector<std::array<int, 2>> moves;
  int kept = 0;
};

/// Says where the rows of a table hold the IDs of atoms.
using TableLayout = RowLayout<double, double, double>;

/// Hands the atoms that have left this rank's subdomain to their new owners. Their fields go from device to device. The
/// host learns only which atoms they are, and sends after them what it alone keeps, such as a fix's arrays.
class Migration {
 public:
  Migration(Context& context, Atoms& atoms)
      : context_(context), atoms_(atoms), leavers_(context), departed_rows_(context) {}

  /// Wraps the atoms, exchanges those that have changed ranks, and leaves all in the host's order. Returns false, with
  /// none sent, if on any rank an atom has left the box or gone beyond the neighbor ranks.
  bool run(const Domain& domain);

  /// Sends those of `count` rows of a table whose owners left in the last migration to the owners' new ranks. Appends
  /// the rows that arrive, and returns the new count. All ranks must call it together.
  int send_after_owners(const TableLayout& layout, Buffer& rows, int count);

  /// Carries out a plan on the host, which sends and receives the atoms.
  std::function<void(const ExchangePlan&)> carry;

 private:
  ExchangePlan exchange_plan(const std::vector<int>& neighbor_ranks, const std::vector<int>& leavers) const;
  /// Returns the fields that any rank has on its device, and brings them into the same state on all.
  std::vector<Field*> fields_on_devices();
  void move_atoms(const ExchangePlan& plan);
  /// Sends each neighbor rank so many rows of `outgoing_`, puts theirs into `to` behind `kept` rows, and returns how
  /// many have come.
  int swap_rows(const std::vector<int>& counts, std::size_t row_bytes, Buffer& to, int kept);

  Context& context_;
  Atoms& atoms_;
  Subsets leavers_;
  Buffer homes_;
  Buffer moves_;
  Buffer leaving_;
  Buffer outgoing_;
  Buffer incoming_;
  /// These describe the last migration: the leavers' IDs with their hash table, and where each neighbor rank's end.
  std::vector<int> neighbor_ranks_;
  Buffer departed_ids_;
  Buffer departed_table_;
  std::optional<int> bits_of_table_;
  Buffer departed_ends_;
  Subsets departed_rows_;
};

}  // namespace mdaccel
