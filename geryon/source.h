// Turning kernel files into the one text that a compiler gets, and reading kernel signatures from it.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "geryon/backend.h"

namespace geryon {

using Defines = std::map<std::string, std::string>;
/// Gives a file's text, or throws.
using FileReader = std::function<std::string_view(const std::string& path)>;

/// The defines, then the files in order. Each `#include "path"` is replaced by that file the first time, whatever
/// conditional surrounds it, and dropped after that.
std::string assemble(const Defines& defines, const std::vector<std::string>& files, const FileReader& read);

struct Parameter {
  std::string name;
  Argument::Kind kind;
};

/// The parameters of `KERNEL name(...)`. The list may hold no comments or preprocessor lines.
std::vector<Parameter> parameters_of(const std::string& source, const std::string& kernel);

}  // namespace geryon
