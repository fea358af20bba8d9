#pragma once

#include <stdexcept>
#include <string>

namespace mdaccel {

/// Reports input that the library cannot take. The message names the cause.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Reports an error that every rank throws at the same point.
class SharedError : public Error {
 public:
  using Error::Error;
};

/// Throws if the library's own code has made its calls in the wrong order. `rule` says what the right one is. It costs
/// a comparison on the host, and so stays on in every build.
inline void check_order(bool holds, const char* rule) {
  if (!holds) throw Error(std::string("a fault in mdaccel itself has broken the rule that ") + rule);
}

}  // namespace mdaccel
