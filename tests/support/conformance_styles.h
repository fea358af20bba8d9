#pragma once

#include <set>

#include "tests/support/references.h"

namespace mdaccel::test {

/// Returns the styles of one kind, such as "fix", that some conformance case must find on the device.
inline std::set<std::string> styles_of_conformance_cases(const std::string& kind) {
  std::set<std::string> styles;
  const std::string start = ' ' + kind + ' ';
  for (const auto& file : std::filesystem::recursive_directory_iterator(conformance_parts().parent_path() / "cases")) {
    if (file.path().extension() != ".lmp") continue;
    for (const std::string& line : split(text_of(file.path()), '\n')) {
      if (line.rfind("# device:", 0) != 0) continue;
      for (const std::string& entry : split(line.substr(line.find(':') + 1), ',')) {
        if (entry.rfind(start, 0) == 0) styles.insert(split(entry, ' ').at(1));
      }
    }
  }
  return styles;
}

}  // namespace mdaccel::test
