// A region keeps the names of its variables private, so its subclass here keeps the command's words.
#pragma once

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
};

}  // namespace mdaccel::lammps
