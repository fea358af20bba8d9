#pragma once

#include <optional>
#include <utility>

#include "lib/atoms/local_topology.h"

namespace mdaccel::lammps {

/// Describes the owned atoms that a style has not seen yet, which are those from `first` on.
struct Arrivals {
  int first;
  /// After a migration the other atoms are as before, less those that have left. After a load all atoms are new.
  Arrival how;
};

/// Tells one style when the owned atoms have changed.
class ArrivalWatch {
 public:
  /// Returns the arrivals since the last call, or nothing if the atoms are the same. Two migrations or more count as a
  /// load.
  std::optional<Arrivals> look(const Atoms& atoms) {
    const auto [generation, migrations] = std::exchange(seen_, {atoms.generation(), atoms.migrations()});
    if (generation != atoms.generation() || migrations + 1 < atoms.migrations()) return Arrivals{0, Arrival::by_load};
    if (migrations == atoms.migrations()) return std::nullopt;
    return Arrivals{atoms.first_arrival(), Arrival::by_migration};
  }

 private:
  std::pair<std::uint64_t, std::uint64_t> seen_;
};

}  // namespace mdaccel::lammps
