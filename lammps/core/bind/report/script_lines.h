// LAMMPS keeps no record of the line that made a style, so this file looks for it in the input's files.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lammps/core/host/host.h"

namespace mdaccel::lammps {

/// Holds one command as its file has it, on one line and without a comment.
struct ScriptLine {
  std::string file;
  /// This counts from 1, and is that of the first line of a continued command.
  int number;
  std::string text;
};

/// Returns the last command that LAMMPS has carried out among those that start with `words`, where an empty word stands
/// for any. It searches the files that rank 0 has open and those that they include, and returns nothing if those leave
/// a doubt.
std::optional<ScriptLine> find_in_script(LAMMPS* lmp, const std::vector<std::string>& words);

}  // namespace mdaccel::lammps
