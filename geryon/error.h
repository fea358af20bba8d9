#pragma once

#include <stdexcept>

namespace geryon {

/// Reports any failure of a device, a driver or a kernel. The message says what failed and what to try.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace geryon
