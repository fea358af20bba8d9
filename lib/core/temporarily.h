#pragma once

#include <utility>

namespace mdaccel {

/// Gives a variable another value until the end of the scope.
template <typename Value>
class Temporarily {
 public:
  Temporarily(Value& variable, Value value) : variable_(variable), saved_(std::exchange(variable, value)) {}
  Temporarily(const Temporarily&) = delete;
  Temporarily& operator=(const Temporarily&) = delete;
  ~Temporarily() { variable_ = saved_; }

 private:
  Value& variable_;
  Value saved_;
};

}  // namespace mdaccel
