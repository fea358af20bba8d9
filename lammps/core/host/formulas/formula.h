// The grammar of the formulas of LAMMPS's equal-, atom- and vector-style variables.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace mdaccel::lammps {

/// A term is a formula, or one of its parts.
struct Term {
  enum class Form { number, name, call, operation };

  Form form = Form::number;
  double number = 0;
  /// This is the name without any brackets, or the operator. Negation is "unary -".
  std::string name;
  /// These are the operands of an operator or a math function.
  std::vector<Term> operands;
  /// These are the arguments of any other function, or what a name has in brackets.
  std::vector<std::string> words;
  /// These two say where a number, a name or a call lies in the text.
  std::size_t start = 0;
  std::size_t end = 0;
};

/// Formulas beyond these limits are left to LAMMPS, which also bounds the recursion of all code that walks one.
constexpr std::size_t most_terms = 2000;
constexpr int deepest_nesting = 64;

/// Returns the formula's terms, or nothing for a text that is not plainly a formula or is beyond the limits.
std::optional<Term> parse_formula(std::string_view text);

}  // namespace mdaccel::lammps
