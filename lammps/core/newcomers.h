#pragma once

#include <optional>
#include <utility>

#include "lib/atoms.h"

namespace mdaccel::lammps {

/// The owned atoms that a style has not seen yet: those from `first` on.
struct Newcomers {
  int first;
  /// The others are as before, less those that have left. Otherwise the atoms have been loaded anew.
  bool by_migration;
};

class NewcomerWatch {
 public:
  /// Null if the atoms are the same as at the last call.
  std::optional<Newcomers> look(const Atoms& atoms) {
    const auto [generation, migrations] = std::exchange(seen_, {atoms.generation(), atoms.migrations()});
    if (generation != atoms.generation() || migrations + 1 < atoms.migrations()) return Newcomers{0, false};
    if (migrations == atoms.migrations()) return std::nullopt;
    return Newcomers{atoms.first_arrival(), true};
  }

 private:
  std::pair<std::uint64_t, std::uint64_t> seen_;
};

}  // namespace mdaccel::lammps
