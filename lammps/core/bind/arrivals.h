#pragma once

#include <optional>
#include <utility>

#include "lib/atoms/atoms.h"

namespace mdaccel::lammps {

/// Says how a rank has come by atoms that are new to it. A load replaces all of them, and a migration keeps those that
/// stay.
enum class Arrival { by_load, by_migration };

/// Tells one style when the owned atoms have changed.
class ArrivalWatch {
 public:
  /// Returns how atoms have arrived since the last call, or nothing if they are the same. Two migrations or more count
  /// as a load.
  std::optional<Arrival> look(const Atoms& atoms) {
    const auto [generation, migrations] = std::exchange(seen_, {atoms.generation(), atoms.migrations()});
    if (generation != atoms.generation() || migrations + 1 < atoms.migrations()) return Arrival::by_load;
    if (migrations == atoms.migrations()) return std::nullopt;
    return Arrival::by_migration;
  }

 private:
  std::pair<std::uint64_t, std::uint64_t> seen_;
};

}  // namespace mdaccel::lammps
