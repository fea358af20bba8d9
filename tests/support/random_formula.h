// Draws formulas in the language of LAMMPS's variables.
#pragma once

#include <random>
#include <string>
#include <vector>

namespace mdaccel::test {

class RandomFormula {
 public:
  /// Says whether a formula may divide by 0, take the root of a negative number, and the like.
  enum class Errors { possible, none };

  /// Formulas are made of `exact` leaves, which have the same bits on both sides, and of `rounded` ones.
  RandomFormula(unsigned seed, Errors errors, std::vector<std::string> exact, std::vector<std::string> rounded = {})
      : random_(seed), is_safe_(errors == Errors::none), exact_(std::move(exact)), rounded_(std::move(rounded)) {}

  /// A ternary's condition is added to this.
  std::string start_of_conditions;

  std::string next(int depth = 2) { return chain(depth, /*may_round=*/true); }

  /// Returns the formula with one character lost, added or changed.
  std::string damaged(std::string formula) {
    const std::string letters = "()[]+-*/^%,<>=!&| _ev1";
    const std::size_t place = below(formula.size());
    const std::size_t lost = below(2);
    return formula.replace(place, lost, lost == 1 && below(2) == 0 ? 0 : 1, letters[below(letters.size())]);
  }

  std::size_t below(std::size_t count) { return random_() % count; }
  const std::string& one_of(const std::vector<std::string>& choices) { return choices[below(choices.size())]; }

 private:
  // LAMMPS holds at most four pending operators. One that makes a jump gets only operands without rounding errors.
  std::string chain(int depth, bool may_round) {
    const bool jumps = !may_round || below(3) == 0;
    std::string text = operand(depth, !jumps);
    for (std::size_t more = below(4); more > 0; --more) {
      const std::string symbol =
          jumps ? one_of({"+", "-", "*", "/", "%", "==", "!=", "<", "<=", ">", ">=", "&&", "||", "|^"})
                : one_of({"+", "-", "*", "/", "+", "-", "*"});
      text += below(4) == 0 ? " " + symbol + " " : symbol;
      const std::string right = operand(depth, !jumps);
      text += is_safe_ && (symbol == "/" || symbol == "%") ? "(0.75+abs(" + right + "))" : right;
    }
    return text;
  }

  std::string operand(int depth, bool may_round) {
    const std::string sign = one_of({"", "", "", "", "", "-", "!"});
    may_round = may_round && sign != "!";
    if (depth > 0 && below(2) == 0)
      return sign + (below(3) == 0 ? "(" + chain(depth - 1, may_round) + ")" : call(depth - 1, may_round));
    if (below(3) == 0) return sign + one_of({"0", "1", "2", "3", "0.5", ".25", "1.5", "7.", "1e-1", "2.5E+0", "PI"});
    return sign + one_of(may_round && !rounded_.empty() && below(3) == 0 ? rounded_ : exact_);
  }

  std::string call(int depth, bool may_round) {
    const std::string name =
        may_round ? one_of({"^", "^", "sqrt", "exp", "ln", "log", "sin", "cos", "tan", "asin", "acos", "atan", "atan2",
                            "abs", "ternary", "ramp", "vdisplace", "swiggle", "cwiggle"})
                  : one_of({"abs", "ceil", "floor", "round", "sign", "ternary"});
    const std::string first = chain(depth, may_round && name != "ternary" && name != "atan2");
    if (name == "^") return power_of(first);
    if (name == "ternary") {
      const std::string second = chain(depth, may_round);
      return "ternary(" + start_of_conditions + "(" + first + ")," + second + ", " + chain(depth, may_round) + ")";
    }
    if (name == "atan2" || name == "ramp" || name == "vdisplace")
      return name + "(" + first + "," + chain(depth, false) + ")";
    if (name == "swiggle" || name == "cwiggle")
      return name + "(" + first + ",2," + one_of({"0.7", "3", is_safe_ ? "5" : "0"}) + ")";
    const bool needs_positive = name == "sqrt" || name == "ln" || name == "log";
    const bool needs_small = name == "asin" || name == "acos" || name == "exp" || name == "tan";
    if (is_safe_ && needs_positive) return name + "(0.5+abs(" + first + "))";
    return name + (is_safe_ && needs_small ? "(0.5*atan(" + first + "))" : "(" + first + ")");
  }

  std::string power_of(const std::string& base) {
    if (!is_safe_)
      return "(" + one_of({"", "-"}) + "(" + base + ")^" + one_of({"2", "-1", "0", "0.5", "2^3", "v_two"}) + ")";
    return below(2) == 0 ? "(-(" + base + ")^" + one_of({"2", "3", "type"}) + ")"
                         : "((1+abs(" + base + "))^" + one_of({"-2", "0.5", "-1.5"}) + ")";
  }

  std::mt19937 random_;
  bool is_safe_;
  std::vector<std::string> exact_;
  std::vector<std::string> rounded_;
};

}  // namespace mdaccel::test
