#include "lib/step/rebuild_schedule.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace mdaccel {
namespace {

// Old lists are looked at this often, so that a run goes to doubles long before its atoms reach the limit.
constexpr int steps_between_looks = 25;
// At these fractions of the displacement that is safe for a PosType, a look promotes the run to double and the watch
// raises a fault. The rest is left for atoms too slow to be watched.
constexpr double fraction_for_doubles = 0.25;
constexpr double fraction_for_fault = 0.8;

constexpr std::size_t lifetimes_kept = 64;
// Fewer lifetimes than this say little about their spread.
constexpr std::size_t least_lifetimes = 8;
// Where a rebuild may come at any step, the host looks after at least so many.
constexpr int least_stride = 12;
// The recorded turns take memory, and the host's clock should not run far ahead of the device.
constexpr int most_unseen = 128;

}  // namespace

ListUpdate RebuildSchedule::update_at_stake(const NumberFormat& format) const {
  if (allows_rebuild()) return ListUpdate::rebuild;
  const bool has_floats = format.precision != Precision::full;
  return has_floats && can_promote_to_double && age % steps_between_looks == 0 ? ListUpdate::promote_to_double
                                                                               : ListUpdate::none;
}

Ending RebuildSchedule::ending(const NumberFormat& format) const {
  Ending end;
  end.ends = 1;
  if (allows_rebuild()) {
    (settings.check ? end.checks : end.always_halts) = 1;
    end.halting = {settings.skin, 0.5};
    return end;
  }
  if (update_at_stake(format) == ListUpdate::promote_to_double) {
    end.checks = 1;
    end.halting = {format.safe_span(), fraction_for_doubles / 2};
  }
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const bool is_double = format.precision == Precision::full;
  double unseen_steps = never ? infinity : static_cast<double>(settings.every) + settings.delay;
  if (can_promote_to_double || is_double) unseen_steps = std::min<double>(unseen_steps, steps_between_looks);
  end.watches = 1;
  end.faulty = {is_double ? infinity : format.safe_span(), fraction_for_fault / 2};
  end.harmless_move = (1 - fraction_for_fault) * format.longest_safe_displacement() / unseen_steps;
  return end;
}

// A look costs the time in which the device runs dry, and a halted turn still costs its launches. So if the lists last
// about as long each time, the host looks once, a little after the longest lifetime. Otherwise it looks now and then,
// at intervals that balance the two costs.
bool RebuildSchedule::is_time_to_look(int unseen, const NumberFormat& format) const {
  // Recorded turns hold numbers of the present precision, so none may be left behind a promotion. Nor may one of them
  // come to check for that after a rebuild.
  const bool may_promote = settings.every > 1 || settings.delay > steps_between_looks;
  if (unseen >= (may_promote ? steps_between_looks - 1 : most_unseen)) return true;
  if (!allows_rebuild()) return update_at_stake(format) != ListUpdate::none;
  if (!settings.check) return true;
  const int stride = std::max(least_stride, static_cast<int>(2 * std::sqrt(age)));
  if (lifetimes_.empty()) return unseen >= 2 * stride;
  const auto [shortest, longest] = std::minmax_element(lifetimes_.begin(), lifetimes_.end());
  // The further the record lies above the mean, the further the next record may lie above it.
  const double mean =
      std::accumulate(lifetimes_.begin(), lifetimes_.end(), 0.0) / static_cast<double>(lifetimes_.size());
  const int margin = lifetimes_.size() < least_lifetimes
                         ? *longest / 4 + 2
                         : std::max(1, static_cast<int>(std::ceil((*longest - mean) / 2)));
  const int horizon = *longest + margin / settings.every * settings.every;
  if (age - unseen >= horizon) return unseen >= std::clamp(age - unseen - *longest, 2, stride);
  return age >= horizon || std::min(unseen, age - *shortest) >= stride;
}

void RebuildSchedule::note_rebuild() {
  if (settings.check && age == std::max(settings.every, settings.delay)) ++dangerous;
  lifetimes_.push_back(age);
  if (lifetimes_.size() > lifetimes_kept) lifetimes_.pop_front();
  age = 0;
}

}  // namespace mdaccel
