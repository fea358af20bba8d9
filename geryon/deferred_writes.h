#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <map>
#include <utility>
#include <vector>

#include "geryon/backend.h"

namespace geryon {

/// Keeps the uploads and fills that a device on standby holds back, apart from those that later ones have covered.
class DeferredWrites {
 public:
  struct Write {
    std::size_t start;
    std::size_t bytes;
    /// This holds all the bytes, or the one value of a fill.
    std::vector<std::byte> data;
  };

  void add(Memory& memory, Write write) {
    std::vector<Write>& writes = writes_[&memory];
    const auto is_covered = [&](const Write& old) {
      return old.start >= write.start && old.start + old.bytes <= write.start + write.bytes;
    };
    writes.erase(std::remove_if(writes.begin(), writes.end(), is_covered), writes.end());
    writes.push_back(std::move(write));
  }
  /// Passes the writes to one allocation on to its copy.
  void copy(Memory& to, Memory& from) { writes_[&to] = writes_[&from]; }
  void forget(Memory* memory) { writes_.erase(memory); }
  /// Hands out all writes, each allocation's in their order, and forgets them.
  void take(const std::function<void(Memory&, const Write&)>& carry_out) {
    for (const auto& [memory, writes] : std::exchange(writes_, {})) {
      for (const Write& write : writes) carry_out(*memory, write);
    }
  }

 private:
  std::map<Memory*, std::vector<Write>> writes_;
};

}  // namespace geryon
