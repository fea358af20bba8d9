// These functions find the words in the text that LAMMPS evaluates: variables, the substitutions of fix print, and
// thermo's columns.
#pragma once

#include <string>
#include <vector>

#include "lammps/core/host/host.h"

namespace mdaccel::lammps {

/// A word is one name that a formula uses, as a value or as a function.
struct Word {
  enum class Role { value, function };

  /// The text leaves out any brackets.
  std::string text;
  /// One name can be both: `ke` is a thermo keyword, and `ke(group)` reads atoms.
  Role role = Role::value;
};

/// Holds a variable as the input defined it.
struct VariableText {
  std::string name;
  std::string style;
  std::string definition;
};

/// Returns the name, style and definition of the variable with this index.
VariableText text_of_variable(LAMMPS* lmp, int index);

/// Returns LAMMPS's own pointer to the formula of an equal-, atom- or vector-style variable.
char*& formula_of_variable(LAMMPS* lmp, int index);

/// Returns whether the word has the form of a compute's, fix's or variable's value, such as `c_ID`.
bool is_reference(const std::string& word);

/// Returns whether every reference among a command's words is to a variable that depends on the time at most.
bool depends_on_time_alone(LAMMPS* lmp, const std::vector<std::string>& words);
/// Returns whether these words of a formula depend on the time at most.
bool are_functions_of_time(LAMMPS* lmp, std::vector<Word> words);

/// Returns the names in a formula, in order and without its numbers.
std::vector<Word> words_of_formula(std::string_view formula);
/// Returns the words of each `$x`, `${name}` and `$(formula)` in a text.
std::vector<Word> words_of_substitutions(const std::string& text);
/// Returns the words of thermo's columns, and the variable that gives its interval.
std::vector<Word> words_of_thermo(LAMMPS* lmp);

}  // namespace mdaccel::lammps
