#include "lib/ops/values/value.h"

#include <cmath>
#include <unordered_map>

#include "lib/core/error.h"

namespace mdaccel {

Value Arithmetic::operator()(const Value& a, const Value& b, const Value& c) const {
  if (a.is_known() && b.is_known() && c.is_known()) return on_host(a.number(), b.number(), c.number());
  std::vector<Value> given{a, b, c};
  given.resize(operands);
  return Value({code, std::move(given)});
}

// The device functions that are not C's are in kernels/ops/values/values.h.
const Arithmetic* find_arithmetic(std::string_view name) {
#define ON_HOST(expression) \
  [](double a, [[maybe_unused]] double b, [[maybe_unused]] double c) { return static_cast<double>(expression); }
  static const std::unordered_map<std::string_view, Arithmetic> table{
      {"+", {2, "%0 + %1", ON_HOST(a + b)}},
      {"-", {2, "%0 - %1", ON_HOST(a - b)}},
      {"*", {2, "rounded_product(%0, %1)", ON_HOST(a * b)}},
      {"/", {2, "%0 / %1", ON_HOST(a / b)}},
      {"%", {2, "fmod(%0, %1)", ON_HOST(std::fmod(a, b))}},
      {"^", {2, "raised_to(%0, %1)", ON_HOST(std::pow(a, b))}},
      {"unary -", {1, "-%0", ON_HOST(-a)}},
      {"!", {1, "%0 == 0", ON_HOST(a == 0)}},
      {"==", {2, "%0 == %1", ON_HOST(a == b)}},
      {"!=", {2, "%0 != %1", ON_HOST(a != b)}},
      {"<", {2, "%0 < %1", ON_HOST(a < b)}},
      {"<=", {2, "%0 <= %1", ON_HOST(a <= b)}},
      {">", {2, "%0 > %1", ON_HOST(a > b)}},
      {">=", {2, "%0 >= %1", ON_HOST(a >= b)}},
      {"&&", {2, "%0 != 0 && %1 != 0", ON_HOST(a != 0 && b != 0)}},
      {"||", {2, "%0 != 0 || %1 != 0", ON_HOST(a != 0 || b != 0)}},
      {"|^", {2, "(%0 != 0) != (%1 != 0)", ON_HOST((a != 0) != (b != 0))}},
      {"abs", {1, "fabs(%0)", ON_HOST(std::abs(a))}},
      {"acos", {1, "acos(%0)", ON_HOST(std::acos(a))}},
      {"asin", {1, "asin(%0)", ON_HOST(std::asin(a))}},
      {"atan", {1, "atan(%0)", ON_HOST(std::atan(a))}},
      {"atan2", {2, "atan2(%0, %1)", ON_HOST(std::atan2(a, b))}},
      {"ceil", {1, "ceil(%0)", ON_HOST(std::ceil(a))}},
      {"cos", {1, "cos(%0)", ON_HOST(std::cos(a))}},
      {"exp", {1, "exp(%0)", ON_HOST(std::exp(a))}},
      {"floor", {1, "floor(%0)", ON_HOST(std::floor(a))}},
      {"ln", {1, "log(%0)", ON_HOST(std::log(a))}},
      {"log", {1, "log10(%0)", ON_HOST(std::log10(a))}},
      {"round", {1, "half_up(%0)", ON_HOST(a - std::floor(a) < 0.5 ? std::floor(a) : std::ceil(a))}},
      {"sign", {1, "%0 >= 0 ? 1 : -1", ON_HOST(a >= 0 ? 1 : -1)}},
      {"sin", {1, "sin(%0)", ON_HOST(std::sin(a))}},
      {"sqrt", {1, "sqrt(%0)", ON_HOST(std::sqrt(a))}},
      {"tan", {1, "tan(%0)", ON_HOST(std::tan(a))}},
      {"ternary", {3, "%0 != 0 ? %1 : %2", ON_HOST(a != 0 ? b : c)}}};
#undef ON_HOST
  const auto found = table.find(name);
  return found != table.end() ? &found->second : nullptr;
}

Value calculate(std::string_view name, const Value& a, const Value& b, const Value& c) {
  const Arithmetic* arithmetic = find_arithmetic(name);
  check_order(arithmetic != nullptr, "a function is looked up before it is applied");
  return (*arithmetic)(a, b, c);
}

}  // namespace mdaccel
