#include "geryon/disk_cache.h"

#include <sys/file.h>

#include <cstdio>
#include <fstream>
#include <memory>
#include <random>
#include <sstream>

namespace geryon {
namespace {

std::string digest(const std::string& text) { return std::to_string(std::hash<std::string>{}(text)); }

// An entry holds its whole key, so that two keys with one file name cannot be confused, and a digest of its value,
// since drivers crash on a damaged binary.
std::string entry_for(const std::string& key, const std::string& value) { return key + digest(value) + '\n' + value; }

// Readers see a whole file or none, however many ranks write it at once.
void write_whole(const std::filesystem::path& path, const std::string& text) {
  std::error_code ignored;
  std::filesystem::create_directories(path.parent_path(), ignored);
  const std::filesystem::path draft = path.string() + "." + std::to_string(std::random_device{}());
  std::ofstream file(draft, std::ios::binary);
  file << text;
  file.close();
  if (file) std::filesystem::rename(draft, path, ignored);
  std::filesystem::remove(draft, ignored);
}

}  // namespace

std::filesystem::path DiskCache::path_of(const std::string& key) const { return folder_ / (digest(key) + ".bin"); }

std::optional<std::string> DiskCache::find(const std::string& key) const {
  if (folder_.empty()) return std::nullopt;
  std::ostringstream contents;
  contents << std::ifstream(path_of(key), std::ios::binary).rdbuf();
  const std::string entry = contents.str();
  const std::size_t digest_end = entry.find('\n', key.size());
  if (digest_end == std::string::npos) return std::nullopt;
  std::string value = entry.substr(digest_end + 1);
  if (entry != entry_for(key, value)) return std::nullopt;
  return value;
}

void DiskCache::store(const std::string& key, const std::string& value) const {
  if (folder_.empty() || value.empty()) return;
  write_whole(path_of(key), entry_for(key, value));
}

void DiskCache::alone_with(const std::string& key, const std::function<void()>& work) const {
  if (folder_.empty()) return work();
  std::error_code ignored;
  std::filesystem::create_directories(folder_, ignored);
  const std::filesystem::path path = path_of(key).replace_extension("lock");
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "ae"), &std::fclose);
  if (file) flock(fileno(file.get()), LOCK_EX);
  work();
  std::filesystem::remove(path, ignored);
}

void keep_text(const std::filesystem::path& folder, const std::string& text) {
  const std::filesystem::path path = folder / (digest(text) + ".txt");
  std::error_code ignored;
  if (!std::filesystem::exists(path, ignored)) write_whole(path, text);
}

}  // namespace geryon
