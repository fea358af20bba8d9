// The attributes of dump custom are worked out on the host from a snapshot's raw columns, since a kernel may round
// otherwise than LAMMPS's writer does.
#pragma once

#include <functional>
#include <optional>

#include "lammps/core/host/host.h"
#include "lib/output/dumps/snapshot.h"

namespace mdaccel::lammps {

/// Gives the number of the atom with this index. It reads only its snapshot, so any thread may call it.
using AtomNumber = std::function<double(int atom)>;

/// Returns the `Data` bit of an attribute such as `xu` or `d_spin`, or nothing for any other word.
std::optional<unsigned> data_of_dump_attribute(LAMMPS* lmp, const std::string& word);

/// Adds what an attribute is made of to a snapshot, from the side on which it is current. The box must be current.
AtomNumber add_dump_attribute(LAMMPS* lmp, Atoms& atoms, Snapshot& snapshot, const std::string& word);

/// Adds one of the `width` values in each row of a field, or of the host's copy if that is current.
template <typename Number>
const Snapshot::Column& add_current(Snapshot& snapshot, Field& field, const Number* host, int width, int component) {
  if (field.is_current_on_host()) return snapshot.add(host, width, component);
  // The device holds 64-bit image flags as two words.
  const bool is_wide_integer = std::is_integral_v<Number> && sizeof(Number) == 8;
  return snapshot.add(field, is_wide_integer ? 2 : width, component);
}

}  // namespace mdaccel::lammps
