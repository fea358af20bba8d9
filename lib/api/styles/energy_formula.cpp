#include "lib/api/styles/energy_formula.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <string_view>
#include <utility>

#include "lib/core/error.h"

namespace mdaccel {
namespace {

const std::map<std::string, EnergyFormula::Function>& formula_functions() {
  using D = double;
  static const std::map<std::string, EnergyFormula::Function> functions{
      {"+", {2, "$ + #", [](D a, D b) { return a + b; }, "1", "1"}},
      {"-", {2, "$ - #", [](D a, D b) { return a - b; }, "1", "-1"}},
      {"*", {2, "$ * #", [](D a, D b) { return a * b; }, "b", "a"}},
      {"/", {2, "$ * reciprocal(#)", [](D a, D b) { return a / b; }, "1 / b", "-y / b"}},
      {"^", {2, "pow($, #)", [](D a, D b) { return std::pow(a, b); }, "b * a^(b - 1)", "y * log(a)"}},
      {"abs", {1, "fabs($)", [](D a, D) { return std::abs(a); }, "2 * step(a) - 1"}},
      {"atan", {1, "atan($)", [](D a, D) { return std::atan(a); }, "1 / (1 + a^2)"}},
      {"cos", {1, "cos($)", [](D a, D) { return std::cos(a); }, "-sin(a)"}},
      {"cosh", {1, "cosh($)", [](D a, D) { return std::cosh(a); }, "sinh(a)"}},
      {"erf", {1, "erf($)", [](D a, D) { return std::erf(a); }, "2 / sqrt(pi) * exp(-a^2)"}},
      {"erfc", {1, "erfc($)", [](D a, D) { return std::erfc(a); }, "-2 / sqrt(pi) * exp(-a^2)"}},
      {"exp", {1, "exp($)", [](D a, D) { return std::exp(a); }, "y"}},
      {"log", {1, "log($)", [](D a, D) { return std::log(a); }, "1 / a"}},
      {"max", {2, "$ < # ? # : $", [](D a, D b) { return a < b ? b : a; }, "step(a - b)", "1 - step(a - b)"}},
      {"min", {2, "# < $ ? # : $", [](D a, D b) { return b < a ? b : a; }, "step(b - a)", "1 - step(b - a)"}},
      {"sin", {1, "sin($)", [](D a, D) { return std::sin(a); }, "cos(a)"}},
      {"sinh", {1, "sinh($)", [](D a, D) { return std::sinh(a); }, "cosh(a)"}},
      {"sqrt", {1, "sqrt($)", [](D a, D) { return std::sqrt(a); }, "0.5 / y"}},
      {"step", {1, "$ >= 0 ? 1 : 0", [](D a, D) { return a >= 0 ? 1.0 : 0.0; }, "0"}},
      {"tan", {1, "tan($)", [](D a, D) { return std::tan(a); }, "1 + y^2"}},
      {"tanh", {1, "tanh($)", [](D a, D) { return std::tanh(a); }, "1 - y^2"}},
  };
  return functions;
}

// Up to here, multiplications are quicker and more exact than pow.
constexpr double highest_whole_power = 64;
// This keeps the parser within its stack.
constexpr int deepest_nesting = 200;

}  // namespace

// Reads one text by recursive descent. A definition is read where its name is first used.
class EnergyFormula::Parser {
 public:
  Parser(EnergyFormula& formula, std::string text, std::map<std::string, int> known)
      : formula_(formula), text_(std::move(text)), known_(std::move(known)) {}

  int read_all() {
    for (std::size_t end = text_.find(';'); end != std::string::npos; end = text_.find(';', end + 1)) {
      at_ = end + 1;
      if (next() == '\0' || next() == ';') continue;
      const std::string name = read_name();
      if (name.empty() || !take('=')) fail("expected a definition, such as s = sigma / r,");
      if (name == "r" || name == "pi" || !definitions_.emplace(name, at_).second) fail(name + " is defined already");
    }
    const int result = read_statement(0);
    for (const auto& [name, start] : definitions_) {
      at_ = start;
      if (known_.count(name) == 0) fail(name + " is defined but not used");
    }
    return result;
  }

 private:
  [[noreturn]] void fail(const std::string& complaint) const {
    throw Error("bad formula '" + text_ + "': " + complaint + " at column " + std::to_string(at_ + 1));
  }

  char next() {
    while (at_ < text_.size() && std::isspace(static_cast<unsigned char>(text_[at_])) != 0) ++at_;
    return text_[at_];
  }

  bool take(std::string_view sign) {
    next();
    const bool is_there = text_.compare(at_, sign.size(), sign) == 0;
    if (is_there) at_ += sign.size();
    return is_there;
  }
  bool take(char sign) { return take(std::string_view(&sign, 1)); }
  void expect(char sign) {
    if (!take(sign)) fail(std::string("expected '") + sign + "'");
  }

  std::string read_name() {
    if (std::isalpha(static_cast<unsigned char>(next())) == 0 && next() != '_') return {};
    const std::size_t start = at_;
    while (std::isalnum(static_cast<unsigned char>(text_[at_])) != 0 || text_[at_] == '_') ++at_;
    return text_.substr(start, at_ - start);
  }

  int read_statement(std::size_t start) {
    const std::size_t resume = std::exchange(at_, start);
    const int result = read_sum();
    if (next() != ';' && at_ != text_.size()) fail("expected an operator");
    at_ = resume;
    return result;
  }

  int read_sum() {
    int sum = read_product();
    for (char sign = next(); (sign == '+' || sign == '-') && take(sign); sign = next())
      sum = formula_.call({sign}, sum, read_product());
    return sum;
  }

  int read_product() {
    int product = read_factor();
    for (char sign = next(); (sign == '*' || sign == '/') && take(sign); sign = next())
      product = formula_.call({sign}, product, read_factor());
    return product;
  }

  // A power binds more tightly than a sign before it, and groups to the right.
  int read_factor() {
    if (++depth_ > deepest_nesting) fail("it is nested too deeply");
    int factor = 0;
    if (take('-')) {
      factor = read_factor();
      factor = formula_.call("-", formula_.number(0), factor);
    } else if (take('+')) {
      factor = read_factor();
    } else {
      factor = read_operand();
      if (take('^') || take("**")) factor = formula_.call("^", factor, read_factor());
    }
    --depth_;
    return factor;
  }

  int read_operand() {
    if (take('(')) {
      const int inside = read_sum();
      expect(')');
      return inside;
    }
    if (const std::string name = read_name(); !name.empty()) return take('(') ? read_call(name) : look_up(name);
    double value = 0;
    const auto [end, error] = std::from_chars(text_.data() + at_, text_.data() + text_.size(), value);
    if (error != std::errc()) fail("expected a number, a name or '('");
    at_ = end - text_.data();
    return formula_.number(value);
  }

  int read_call(const std::string& name) {
    const auto function = formula_functions().find(name);
    if (function == formula_functions().end()) fail("unknown function " + name);
    std::array<int, 2> arguments{};
    for (int k = 0; k < function->second.arguments; ++k) {
      if (k > 0) expect(',');
      arguments.at(k) = read_sum();
    }
    expect(')');
    return formula_.call(name, arguments[0], arguments[1]);
  }

  int look_up(const std::string& name) {
    if (const auto found = known_.find(name); found != known_.end()) return found->second;
    if (name == "pi") return formula_.number(M_PI);
    const auto definition = definitions_.find(name);
    if (definition == definitions_.end()) return formula_.parameter(name);
    if (!begun_.insert(name).second) fail(name + " is defined by itself");
    const int result = read_statement(definition->second);
    return known_[name] = result;
  }

  EnergyFormula& formula_;
  std::string text_;
  std::map<std::string, int> known_;
  std::map<std::string, std::size_t> definitions_;
  std::set<std::string> begun_;
  std::size_t at_ = 0;
  int depth_ = 0;
};

EnergyFormula::EnergyFormula(const std::string& text) {
  energy_ = Parser(*this, text, {{"r", add({Step::Kind::distance})}}).read_all();
  slope_ = differentiate();
  const auto is_lost = [](const Step& step) { return !std::isfinite(step.number); };
  if (std::any_of(steps_.begin(), steps_.end(), is_lost))
    throw Error("bad formula '" + text + "': a constant in it is not a number");
  if (is(slope_, 0)) throw Error("bad formula '" + text + "': it gives no force; the distance is called r");
}

int EnergyFormula::add(const Step& step) {
  const auto same = std::find_if(steps_.begin(), steps_.end(), [&](const Step& other) {
    return other.kind == step.kind && other.number == step.number && other.function == step.function &&
           other.first == step.first && other.second == step.second;
  });
  const auto index = static_cast<int>(same - steps_.begin());
  if (same == steps_.end()) steps_.push_back(step);
  return index;
}

int EnergyFormula::parameter(const std::string& name) {
  const auto index = std::find(parameters_.begin(), parameters_.end(), name) - parameters_.begin();
  if (static_cast<std::size_t>(index) == parameters_.size()) parameters_.push_back(name);
  return add({Step::Kind::parameter, 0, nullptr, static_cast<int>(index)});
}

int EnergyFormula::whole_power(int base, int exponent) {
  if (exponent < 0) return whole_power(call("/", number(1), base), -exponent);
  if (exponent == 0) return number(1);
  const int root = whole_power(base, exponent / 2);
  const int square = call("*", root, root);
  return exponent % 2 == 0 ? square : call("*", square, base);
}

int EnergyFormula::call(const std::string& name, int first, int second) {
  const Function& function = formula_functions().at(name);
  if (function.arguments == 1) second = first;
  const Step a = steps_[first];
  const Step b = steps_[second];
  if (a.kind == Step::Kind::number && b.kind == Step::Kind::number) return number(function.apply(a.number, b.number));
  if (name == "*" && (is(first, 0) || is(second, 0))) return number(0);
  if ((name == "*" && is(first, 1)) || (name == "+" && is(first, 0))) return second;
  if (((name == "*" || name == "/") && is(second, 1)) || ((name == "+" || name == "-") && is(second, 0))) return first;
  if (name == "^" && b.kind == Step::Kind::number && b.number == std::floor(b.number) &&
      std::abs(b.number) <= highest_whole_power)
    return whole_power(first, static_cast<int>(b.number));
  return add({Step::Kind::call, 0, &function, first, second});
}

// By the chain rule, each step's slope follows from those of its arguments.
int EnergyFormula::differentiate() {
  std::vector<int> slopes;
  for (int index = 0; index <= energy_; ++index) {
    const Step step = steps_[index];
    int slope = number(step.kind == Step::Kind::distance ? 1 : 0);
    for (int k = 0; step.kind == Step::Kind::call && k < step.function->arguments; ++k) {
      const int inner = slopes[k == 0 ? step.first : step.second];
      if (is(inner, 0)) continue;
      const char* partial = k == 0 ? step.function->by_first : step.function->by_second;
      const int outer = Parser(*this, partial, {{"a", step.first}, {"b", step.second}, {"y", index}}).read_all();
      slope = call("+", slope, call("*", outer, inner));
    }
    slopes.push_back(slope);
  }
  return slopes.back();
}

std::pair<double, double> EnergyFormula::evaluate(double r, const std::vector<double>& values) const {
  std::vector<double> results;
  results.reserve(steps_.size());
  for (const Step& step : steps_) {
    results.push_back(step.kind == Step::Kind::number     ? step.number
                      : step.kind == Step::Kind::distance ? r
                      : step.kind == Step::Kind::parameter
                          ? values.at(step.first)
                          : step.function->apply(results[step.first], results[step.second]));
  }
  return {results[energy_], results[slope_]};
}

std::string EnergyFormula::code() const {
  const auto name = [](int step) { return "t" + std::to_string(step); };
  std::string text;
  for (int index = 0; index < static_cast<int>(steps_.size()); ++index) {
    const Step& step = steps_[index];
    text += "  const real " + name(index) + " = ";
    if (step.kind == Step::Kind::number) {
      std::array<char, 32> digits{};
      std::to_chars(digits.data(), &digits.back(), step.number, std::chars_format::scientific);
      text += std::string("REAL(") + digits.data() + ")";
    } else if (step.kind == Step::Kind::call) {
      for (const char& sign : std::string_view(step.function->code))
        text += sign == '$' ? name(step.first) : sign == '#' ? name(step.second) : std::string(1, sign);
    } else {
      text += step.kind == Step::Kind::distance ? "r" : "p.values[" + std::to_string(step.first) + "]";
    }
    text += ";\n";
  }
  return text + "  const real energy = " + name(energy_) + ", slope = " + name(slope_) + ";\n";
}

}  // namespace mdaccel
