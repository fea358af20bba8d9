// The programs that runs have left in the folder MDACCEL_KEEP_PROGRAMS.
#pragma once

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <functional>
#include <set>
#include <sstream>
#include <string>
#include <vector>

#include "geryon/vendor_profile.h"

namespace mdaccel::test {

struct GeneratedProgram {
  std::filesystem::path path;
  /// These name each of its files and kernels, and its precision.
  std::set<std::string> traits;
};

/// Returns the source that the same run would give under another profile, but for the choices that the host makes.
inline std::string source_under(const geryon::VendorProfile& profile, const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  std::string source = '\n' + text.str();
  geryon::Defines defines = geryon::defines_of(profile);
  if (!profile.has_inline_ptx()) defines["IN_WARPS"] = "0";
  for (const auto& [name, value] : defines) {
    const std::string opening = "\n#define " + name + " ";
    const std::size_t found = source.find(opening);
    if (found == std::string::npos) continue;
    const std::size_t start = found + opening.size();
    source.replace(start, source.find('\n', start) - start, value);
  }
  return source;
}

inline std::set<std::string> traits_of(const std::filesystem::path& path) {
  std::set<std::string> traits;
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    const auto starts_with = [&](const char* words) { return line.rfind(words, 0) == 0; };
    if (starts_with("#line 1 ")) {
      const std::size_t name = line.find('"') + 1;
      traits.insert("file " + line.substr(name, line.rfind('"') - name));
    }
    if (starts_with("KERNEL ")) traits.insert(line.substr(0, line.find('(')));
    if (starts_with("#define _SINGLE_") || starts_with("#define _DOUBLE_")) traits.insert(line);
  }
  return traits;
}

/// Returns the programs in a folder that are in the kernels' dialect, in the order of their names.
inline std::vector<GeneratedProgram> programs_in(const std::filesystem::path& folder) {
  std::set<std::filesystem::path> paths;
  std::error_code missing;
  for (const auto& entry : std::filesystem::directory_iterator(folder, missing)) {
    if (entry.path().extension() == ".txt") paths.insert(entry.path());
  }
  std::vector<GeneratedProgram> programs;
  for (const std::filesystem::path& path : paths) {
    std::set<std::string> traits = traits_of(path);
    if (traits.count("file kernels/core/prelude.h") > 0) programs.push_back({path, std::move(traits)});
  }
  return programs;
}

/// Returns few programs that still have every trait that `matters`. Each one adds as many as it can.
inline std::vector<GeneratedProgram> share_of(const std::vector<GeneratedProgram>& programs,
                                              const std::function<bool(const std::string&)>& matters) {
  std::set<std::string> missing;
  for (const GeneratedProgram& program : programs) {
    std::copy_if(program.traits.begin(), program.traits.end(), std::inserter(missing, missing.end()), matters);
  }
  std::vector<GeneratedProgram> share;
  while (!missing.empty()) {
    std::vector<std::ptrdiff_t> gains(programs.size());
    std::transform(programs.begin(), programs.end(), gains.begin(), [&](const GeneratedProgram& program) {
      return std::count_if(program.traits.begin(), program.traits.end(),
                           [&](const std::string& trait) { return missing.count(trait) > 0; });
    });
    share.push_back(programs[std::max_element(gains.begin(), gains.end()) - gains.begin()]);
    for (const std::string& trait : share.back().traits) missing.erase(trait);
  }
  return share;
}

}  // namespace mdaccel::test
