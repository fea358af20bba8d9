#pragma once

#include <optional>
#include <utility>

#include "lib/atoms/local_topology.h"

namespace mdaccel::lammps {

/// The owned atoms that a style has not seen yet: those from `first` on.
struct Arrivals {
  int first;
  /// The others are as before, less those that have left. Otherwise the atoms have been loaded anew.
  Arrival how;
};

class ArrivalWatch {
 public:
  /// Null if the atoms are the same as at the last call.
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
