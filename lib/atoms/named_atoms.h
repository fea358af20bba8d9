#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "lib/atoms/packed_atoms.h"

namespace mdaccel {

/// Moves a few owned atoms between device and host, for host code that needs no others. The rest of the host's arrays
/// stays stale.
class NamedAtoms {
 public:
  /// Chooses no atoms yet, and compiles its kernel.
  NamedAtoms(Context& context, Atoms& atoms, PackedAtoms& packed);

  /// Flushes queued work, and chooses the atoms by their distinct indices in the host's order. The choice holds until
  /// the next sort.
  void choose(std::vector<int> rows);
  /// Makes the atoms' positions and image flags current on the host.
  void fetch_positions();
  /// Makes the atoms' forces current on the host.
  void fetch_forces();
  /// Runs `add`, which adds to the atoms' rows of `host_forces` without reading them, and gives the atoms what it adds.
  void add_forces(double* host_forces, const std::function<void()>& add);

 private:
  geryon::Kernel& adding_kernel();
  /// Flushes queued work, and checks that it has left the atoms in their places.
  void flush();

  Context& context_;
  Atoms& atoms_;
  PackedAtoms& packed_;
  std::vector<int> rows_;
  /// These two hold the atoms' indices in the host's order and in the device's.
  Buffer host_rows_;
  Buffer device_rows_;
  Buffer added_forces_;
  std::optional<std::uint64_t> sorts_at_choice_;
  std::optional<std::uint64_t> version_of_image_flags_;
};

}  // namespace mdaccel
