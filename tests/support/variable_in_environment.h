#pragma once

#include <cstdlib>
#include <optional>
#include <string>

namespace mdaccel::test {

/// Sets an environment variable until the end of the scope.
class VariableInEnvironment {
 public:
  VariableInEnvironment(const char* name, const std::string& value) : name_(name) {
    if (const char* earlier = std::getenv(name)) earlier_ = earlier;
    setenv(name, value.c_str(), 1);
  }
  VariableInEnvironment(const VariableInEnvironment&) = delete;
  VariableInEnvironment& operator=(const VariableInEnvironment&) = delete;
  ~VariableInEnvironment() { earlier_ ? setenv(name_, earlier_->c_str(), 1) : unsetenv(name_); }

 private:
  const char* name_;
  std::optional<std::string> earlier_;
};

}  // namespace mdaccel::test
