#pragma once

#include <deque>

#include "lib/core/number_format.h"
#include "lib/ops/turn_end.h"
#include "mdaccel/neighbor.h"

namespace mdaccel {

/// Says what must happen before a step's forces are computed.
enum class ListUpdate {
  none,
  rebuild,
  /// The host did not wait for the last rebuild, and it has failed: room ran out, or an atom has left the box.
  finish_rebuild,
  /// The lists stay, but atoms have moved so far that float separations could wrap around; see kernels/atoms/postype.h.
  promote_to_double,
};

/// Decides on which steps the lists may be rebuilt, as neigh_modify does, and guesses when the next rebuild will come.
class RebuildSchedule {
 public:
  NeighborSettings settings;
  bool never = false;
  /// This says whether the host can carry out `promote_to_double`. If not, atoms that move too far are a fault.
  bool can_promote_to_double = false;
  /// This counts the steps since the last rebuild.
  int age = 0;
  /// This counts the rebuilds that were needed at the first chance, and so perhaps before it.
  long dangerous = 0;

  /// Returns the update that comes due at the present age if an atom has moved too far.
  ListUpdate update_at_stake(const NumberFormat& format) const;
  /// Returns how a turn must end if the next one uses lists of the present age.
  Ending ending(const NumberFormat& format) const;
  /// Returns whether the host should now look for a halt, which it last did `unseen` steps ago.
  bool is_time_to_look(int unseen, const NumberFormat& format) const;
  /// Counts a rebuild at the present age, and starts the age over.
  void note_rebuild();

 private:
  bool allows_rebuild() const { return !never && age >= settings.delay && age % settings.every == 0; }

  /// These are the ages at which the last few lists expired.
  std::deque<int> lifetimes_;
};

}  // namespace mdaccel
