// Finds the words in the text that LAMMPS evaluates: variables, the substitutions of fix print, and thermo's columns.
#pragma once

#include <string>
#include <vector>

#include "lammps/core/host/host.h"

namespace mdaccel::lammps {

struct Word {
  enum class Role { value, function };

  /// Without brackets.
  std::string text;
  /// One name can be both: `ke` is a thermo keyword, and `ke(group)` reads atoms.
  Role role = Role::value;
};

struct VariableText {
  std::string name;
  std::string style;
  std::string definition;
};

VariableText text_of_variable(LAMMPS* lmp, int index);

/// Whether it has the form of a compute's, fix's or variable's value.
bool is_reference(const std::string& word);

std::vector<Word> words_of_formula(const std::string& formula);
/// Of the `$x`, `${name}` and `$(formula)` in a text.
std::vector<Word> words_of_substitutions(const std::string& text);
/// Of its columns, and of the variable that gives its interval.
std::vector<Word> words_of_thermo(LAMMPS* lmp);

}  // namespace mdaccel::lammps
