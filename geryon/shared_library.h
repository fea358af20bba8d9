#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace geryon {

/// Opens a library at run time. It is never closed, since drivers leave threads and exit handlers behind.
class SharedLibrary {
 public:
  /// Opens the first candidate that loads. `advice` ends the error if none does.
  SharedLibrary(const std::vector<std::string>& candidates, const std::string& advice);

  /// Returns where the system's loader found the library.
  const std::filesystem::path& path() const { return path_; }

  /// Returns the function of this name, or throws.
  template <typename Pointer>
  Pointer function(const char* name) const {
    return reinterpret_cast<Pointer>(require(name));
  }

  /// Returns the function of this name, or null if the library is too old to have it.
  template <typename Pointer>
  Pointer optional_function(const char* name) const {
    return reinterpret_cast<Pointer>(find(name));
  }

 private:
  void* find(const char* name) const;
  void* require(const char* name) const;

  void* handle_ = nullptr;
  std::filesystem::path path_;
};

}  // namespace geryon

// Declares a member bound to the function `name` of the member `file`. The name is expanded before it is quoted,
// since cuda.h maps plain names to versioned ones.
#define GERYON_QUOTE(name) #name
// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares the name
#define GERYON_BIND(name) decltype(&::name) name = file.function<decltype(&::name)>(GERYON_QUOTE(name))
