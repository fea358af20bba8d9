// Turns kernel files into the one text that a compiler gets, and reads kernel signatures from it.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "geryon/backend.h"

namespace geryon {

/// Maps the names of preprocessor macros to their values.
using Defines = std::map<std::string, std::string>;
/// Gives a file's text, or throws.
using FileReader = std::function<std::string_view(const std::string& path)>;

/// Returns one source text: the defines, then the files in order. Each `#include "path"` is replaced by that file the
/// first time, whatever conditional surrounds it, and dropped after that.
std::string assemble(const Defines& defines, const std::vector<std::string>& files, const FileReader& read);

/// Returns `source` with `statement` at the start of every kernel.
std::string with_prologue(std::string source, std::string_view statement);

/// Describes one parameter in a kernel's signature.
struct Parameter {
  std::string name;
  Argument::Kind kind;
  std::size_t bytes = 0;  ///< 0 where only the compiler knows
};

/// Returns the parameters of a kernel in `source`, or throws if it is not there. The parameter list may hold no
/// comments or preprocessor lines.
std::vector<Parameter> parameters_of(const std::string& source, const std::string& kernel);

}  // namespace geryon
