#include "lib/faults.h"

#include <utility>

#include "lib/error.h"

namespace mdaccel {

Buffer& Faults::flag() {
  if (!std::exchange(may_be_raised_, true)) {
    device_.reserve(flag_, sizeof(int));
    device_.fill(flag_, 0, sizeof(int));
  }
  return flag_;
}

int Faults::take() { return std::exchange(may_be_raised_, false) ? device_.read<int>(flag_, 1).front() : FAULT_NONE; }

// Where LAMMPS has an error for the same thing, the message starts with its words.
void Faults::report(int fault) {
  switch (fault) {
    case FAULT_FORCE_TOO_LARGE:
      throw Error("a many-body force is too large or not a number; look for atoms on top of each other");
    case FAULT_INSIDE_WALL:
      throw Error("Particle on or inside fix wall surface");
    case FAULT_BELOW_TABLE:
      throw Error("Pair distance < table inner cutoff");
    default:
      return;
  }
}

}  // namespace mdaccel
