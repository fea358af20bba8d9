#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

namespace geryon {

/// Keeps compiled kernels on disk, shared by processes. Any trouble with the folder or an entry is a miss, never an
/// error.
class DiskCache {
 public:
  /// An empty path turns the cache off.
  explicit DiskCache(std::filesystem::path folder) : folder_(std::move(folder)) {}

  /// Returns the value stored under `key`, if there is one and it is intact.
  std::optional<std::string> find(const std::string& key) const;
  /// Stores a value under `key`. Several processes may do so at once.
  void store(const std::string& key, const std::string& value) const;
  /// Calls `work`, which should store a value, but waits while the first caller with this key is still at work. If the
  /// folder allows no lock, it does not wait.
  void alone_with(const std::string& key, const std::function<void()>& work) const;

 private:
  std::filesystem::path path_of(const std::string& key) const;

  std::filesystem::path folder_;
};

/// Writes `text` to a file in `folder` that is named after its digest and ends in .txt. A failure is ignored.
void keep_text(const std::filesystem::path& folder, const std::string& text);

}  // namespace geryon
