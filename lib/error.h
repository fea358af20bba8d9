#pragma once

#include <stdexcept>

namespace mdaccel {

/// Input that the library cannot take. The message names the cause.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// An error that every rank throws at the same point.
class SharedError : public Error {
 public:
  using Error::Error;
};

}  // namespace mdaccel
