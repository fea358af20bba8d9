// Numbers that a kernel works out for itself, such as a user's formula of each atom's position.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace geryon {
class Buffer;
}

namespace mdaccel {

class AtomArray;
class Task;

/// A value is a number that the host knows, or an expression that a task evaluates for each atom. Arithmetic on known
/// numbers is done at once. Those in an expression become kernel parameters, so that changing them compiles nothing.
class Value {
 public:
  /// Describes one step of an expression.
  struct Node {
    /// This is device code, and never a user's text. In it, %0, %1 and so on stand for the operands, and # for `array`.
    const char* code;
    std::vector<Value> operands = {};
    /// These are the ATOM_* bits of what the code reads.
    unsigned reads = 0;
    /// This adds whatever must come before the code to the task.
    std::function<void(Task&)> prepare = nullptr;
    AtomArray* array = nullptr;
    /// If this is set, # stands for it instead.
    const geryon::Buffer* table = nullptr;
  };

  Value(double number = 0) : number_(number) {}  // NOLINT(google-explicit-constructor)
  Value(int number) : number_(number) {}         // NOLINT(google-explicit-constructor)
  explicit Value(Node node) : node_(std::make_shared<const Node>(std::move(node))) {}

  bool is_known() const { return node_ == nullptr; }
  /// Returns the number of a known value, and 0 for any other.
  double number() const { return number_; }
  /// Returns the last step of an expression, and null for a known value.
  const std::shared_ptr<const Node>& node() const { return node_; }

 private:
  double number_ = 0;
  std::shared_ptr<const Node> node_;
};

using Value3 = std::array<Value, 3>;

/// Describes an operator or a function, for the device and for the host.
struct Arithmetic {
  std::size_t operands;
  const char* code;
  double (*on_host)(double, double, double);

  /// Applies it to as many of the arguments as it takes.
  Value operator()(const Value& a, const Value& b = {}, const Value& c = {}) const;
};

/// Returns the operator or function that has this name in LAMMPS's formulas, or null. Negation is "unary -".
const Arithmetic* find_arithmetic(std::string_view name);
/// Applies the operator or function of this name, which must exist.
Value calculate(std::string_view name, const Value& a, const Value& b = {}, const Value& c = {});

inline Value operator+(const Value& a, const Value& b) { return calculate("+", a, b); }
inline Value operator-(const Value& a, const Value& b) { return calculate("-", a, b); }
inline Value operator*(const Value& a, const Value& b) { return calculate("*", a, b); }
inline Value operator/(const Value& a, const Value& b) { return calculate("/", a, b); }
inline Value operator-(const Value& a) { return calculate("unary -", a); }

inline Value3 operator-(const Value3& a, const Value3& b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2]}; }
inline Value3 operator*(const Value& factor, const Value3& v) { return {factor * v[0], factor * v[1], factor * v[2]}; }
inline Value dot(const Value3& a, const Value3& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
inline Value3 cross(const Value3& a, const Value3& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

}  // namespace mdaccel
