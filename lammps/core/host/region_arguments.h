// A region keeps the names of its variables private, so its subclass here keeps the command's words.
#pragma once

#include <cstring>
#include <string>
#include <vector>

#include "lammps/core/host/arguments.h"
#include "region.h"

namespace mdaccel::lammps {

/// Keeps the words of the command that made a region.
struct RegionArguments {
  /// These are the words after the style's name.
  std::vector<std::string> words;
};

/// Extends a CPU region so that it keeps its command's words and goes by its plain name.
template <typename CpuStyle>
class RegionWithArguments : public CpuStyle, public RegionArguments {
 public:
  RegionWithArguments(LAMMPS* lmp, int count, char** given)
      : CpuStyle(lmp, count, given), RegionArguments{std::vector<std::string>(given + 2, given + count)} {
    drop_suffix(this->style);
  }

  // Some CPU styles read members that they have not set, such as the angle of a union with a rotating part. Zeros make
  // them do what the manual says, as the device does. Inlined, the clearing would count as a dead store.
  [[gnu::noinline]] static void* operator new(std::size_t bytes) {
    return std::memset(::operator new(bytes), 0, bytes);
  }
  [[gnu::noinline]] static void operator delete(void* memory) { ::operator delete(memory); }
};

}  // namespace mdaccel::lammps
