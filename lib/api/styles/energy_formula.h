#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

namespace mdaccel {

/// Holds a caller's formula for the energy of a pair, and its derivative by the distance r, as a list of steps of which
/// each applies one function to earlier results.
class EnergyFormula {
 public:
  /// Describes an operator or a function. In `code`, $ and # stand for its arguments.
  struct Function {
    int arguments;
    const char* code;
    double (*apply)(double, double);
    /// These are the partial derivatives, as formulas in the arguments a and b and the result y.
    const char* by_first;
    const char* by_second = "0";
  };

  /// Reads the text, or throws an error that says what is wrong where.
  explicit EnergyFormula(const std::string& text);

  /// Returns the names of the parameters, in the order in which the other functions take their values.
  const std::vector<std::string>& parameters() const { return parameters_; }
  /// Returns the energy and its slope.
  std::pair<double, double> evaluate(double r, const std::vector<double>& values) const;
  /// Returns statements of device code that define `energy` and `slope`, given `r` and the array `p.values`.
  std::string code() const;

 private:
  class Parser;

  struct Step {
    enum class Kind { number, distance, parameter, call } kind;
    double number = 0;
    const Function* function = nullptr;
    /// These are the indices of the arguments' steps, or that of the parameter.
    int first = 0;
    int second = 0;
  };

  int add(const Step& step);
  int number(double value) { return add({Step::Kind::number, value}); }
  /// Returns the step of a call, after working out what needs no device.
  int call(const std::string& name, int first, int second = 0);
  int whole_power(int base, int exponent);
  int parameter(const std::string& name);
  bool is(int step, double value) const {
    return steps_[step].kind == Step::Kind::number && steps_[step].number == value;
  }
  /// Adds the steps of the energy's derivative by r, and returns the last.
  int differentiate();

  std::vector<Step> steps_;
  std::vector<std::string> parameters_;
  int energy_ = 0;
  int slope_ = 0;
};

}  // namespace mdaccel
