// The files of LAMMPS's unittest/force-styles.
#pragma once

#include <yaml-cpp/yaml.h>

#include <sstream>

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

inline std::filesystem::path reference_folder() { return lammps_source() / "unittest/force-styles/tests"; }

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
