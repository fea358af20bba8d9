// What the batches of operations share in writing their kernels.
#pragma once

#include <algorithm>
#include <cctype>
#include <string>
#include <string_view>
#include <vector>

#include "lib/core/number_format.h"

namespace mdaccel {

/// OpenCL promises 1,024 bytes of arguments, and a batch's kernel takes some for its pointers and its own parameters.
constexpr std::size_t most_parameter_bytes = 720;
/// A batch reduces at most so many numbers.
constexpr int most_columns = 32;

/// Returns the index of `value`, which is appended if it is new.
template <typename Value>
std::size_t place_in(std::vector<Value>& values, const Value& value) {
  const auto place = static_cast<std::size_t>(std::find(values.begin(), values.end(), value) - values.begin());
  if (place == values.size()) values.push_back(value);
  return place;
}

/// Appends one operation's parameters as PARAMS_MEMBER lays them out.
inline void append_member(KernelParams& all, const KernelParams& one) {
  constexpr std::size_t alignment = 8;
  append(all, one);
  all.resize((all.size() + alignment - 1) / alignment * alignment);
}

/// Returns the name of the struct of a function's parameters, which is the function's in camel case.
inline std::string parameter_type_of(std::string_view function) {
  std::string type;
  for (std::size_t k = 0; k < function.size(); ++k) {
    const bool starts_word = k == 0 || function[k - 1] == '_';
    if (function[k] != '_') type += starts_word ? static_cast<char>(std::toupper(function[k])) : function[k];
  }
  return type;
}

/// Appends to `members` the declaration of one more, and returns its name. `extent` is for an array, as in "[3]".
inline std::string declare_member(std::string& members, const std::string& type, const std::string& extent = "") {
  std::string name = "p" + std::to_string(std::count(members.begin(), members.end(), ')'));
  members += "PARAMS_MEMBER(" + type + ", " + name + extent + ") ";
  return name;
}

}  // namespace mdaccel
