// The files of LAMMPS's unittest/force-styles.
#pragma once

#include <yaml-cpp/yaml.h>

#include <cstdlib>
#include <map>
#include <regex>
#include <sstream>

#include "library.h"
#include "tests/support/lammps_instance.h"

namespace mdaccel::test {

inline std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> pieces;
  std::istringstream stream(text);
  for (std::string piece; std::getline(stream, piece, separator);) {
    if (!piece.empty()) pieces.push_back(piece);
  }
  return pieces;
}

inline bool wants_every_reference() { return std::getenv("MDACCEL_TEST_REFERENCES") == nullptr; }

/// Returns whether the file's name matches the pattern in MDACCEL_TEST_REFERENCES, if there is one.
inline bool is_wanted_reference(const std::filesystem::path& file) {
  const char* pattern = std::getenv("MDACCEL_TEST_REFERENCES");
  return pattern == nullptr || std::regex_search(file.stem().string(), std::regex(pattern));
}

inline std::vector<double> numbers_in(const YAML::Node& node) {
  std::istringstream stream(node.as<std::string>(""));
  return {std::istream_iterator<double>(stream), {}};
}

inline bool host_has(Lammps& probe, const std::string& category, const std::string& name) {
  return lammps_has_style(probe.handle(), category.c_str(), name.c_str()) != 0;
}

inline bool host_has_prerequisites(Lammps& probe, const YAML::Node& reference) {
  const std::vector<std::string> lines = split(reference["prerequisites"].as<std::string>(), '\n');
  return std::all_of(lines.begin(), lines.end(), [&](const std::string& line) {
    const std::vector<std::string> words = split(line, ' ');
    return host_has(probe, words.at(0), words.at(1));
  });
}

inline std::filesystem::path reference_folder() { return lammps_source() / "unittest/force-styles/tests"; }

/// Maps each file whose fix has a device version to that style. Fixes that draw random numbers for each atom are left
/// out, since the files follow the CPU's stream.
inline std::map<std::filesystem::path, std::string> references_of_device_fixes(Lammps& probe) {
  std::map<std::filesystem::path, std::string> styles;
  for (const auto& file : std::filesystem::directory_iterator(reference_folder())) {
    if (file.path().filename().string().rfind("fix-timestep-", 0) != 0) continue;
    const std::string text = text_of(file.path());
    std::smatch fix;
    if (!std::regex_search(text, fix, std::regex(R"(fix +test +\S+ +(\S+))"))) continue;
    if (host_has(probe, "fix", fix.str(1) + "/gpu") &&
        !std::regex_match(fix.str(1), std::regex("brownian.*|langevin|temp/csld")) &&
        host_has_prerequisites(probe, YAML::Load(text)))
      styles[file.path()] = fix.str(1);
  }
  return styles;
}

/// The commands that set up its system and its style of this kind, without Coulomb tables unless it asks for them.
inline std::string reference_input(const YAML::Node& reference, const std::string& kind) {
  const auto text = [&](const std::string& key) { return reference[key].as<std::string>() + "\n"; };
  std::string input = "variable input_dir index " + reference_folder().string() + "\n";
  for (const std::string& line : split(text("pre_commands"), '\n')) {
    // Such lines work around the GPU package, which needs newton off.
    if (line.find("is_active(package,gpu)") == std::string::npos) input += line + "\n";
  }
  input += "include ${input_dir}/" + text("input_file") + kind + "_style " + text(kind + "_style");
  for (const std::string& line : split(text(kind + "_coeff"), '\n'))
    input.append(kind).append("_coeff ").append(line) += '\n';
  return input + "pair_modify table 0 table/disp 0\n" + text("post_commands");
}

}  // namespace mdaccel::test
