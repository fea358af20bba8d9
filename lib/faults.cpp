#include "lib/faults.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "lib/error.h"

namespace mdaccel {
namespace {

// The fault, and the number of warnings.
constexpr std::size_t header_bytes = 2 * sizeof(int);

}  // namespace

Buffer& Faults::flag() {
  if (!std::exchange(may_be_raised_, true)) {
    device_.reserve(flag_, header_bytes + WARNINGS_KEPT * sizeof(KernelWarning));
    device_.fill(flag_, 0, header_bytes);
  }
  return flag_;
}

int Faults::take() {
  if (!std::exchange(may_be_raised_, false)) return FAULT_NONE;
  const std::vector<int> header = device_.read<int>(flag_, 2);
  std::vector<KernelWarning> warnings(std::min(header[1], int{WARNINGS_KEPT}));
  device_.download(warnings.data(), flag_, warnings.size() * sizeof(KernelWarning), header_bytes);
  const auto step_of = [&](const KernelWarning& warning) { return step - ((step - warning.step) & step_mask); };
  const auto rank = [&](const KernelWarning& w) { return std::tuple(step_of(w), w.kind, w.ids[0], w.ids[1]); };
  std::sort(warnings.begin(), warnings.end(), [&](const auto& a, const auto& b) { return rank(a) < rank(b); });
  for (const KernelWarning& warning : warnings) on_warning(warning, step_of(warning));
  return header[0];
}

// Where LAMMPS has an error for the same thing, the message starts with its words.
const char* Faults::message(int fault) {
  switch (fault) {
    case FAULT_FORCE_TOO_LARGE:
      return "a many-body force is too large or not a number; look for atoms on top of each other";
    case FAULT_INSIDE_WALL:
      return "Particle on or inside fix wall surface";
    case FAULT_BELOW_TABLE:
      return "Pair distance < table inner cutoff";
    case FAULT_INSIDE_COLLOID:
      return "Overlapping small/large in pair colloid";
    case FAULT_COLLOIDS_OVERLAP:
      return "Overlapping large/large in pair colloid";
    case FAULT_OFF_MESH:
      return "Out of range atoms - cannot compute PPPM";
    case FAULT_HYDROGEN_MISSING:
      return "TIP4P hydrogen is missing";
    case FAULT_SINGULAR_CLUSTER:
      return "Shake determinant = 0.0";
    case FAULT_BROKEN_BOND:
      return "Bad FENE bond";
    default:
      return nullptr;
  }
}

void Faults::report(int fault) {
  if (fault != FAULT_NONE) throw Error(message(fault));
}

}  // namespace mdaccel
