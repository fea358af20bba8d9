// Compilers and drivers abort when they run out of the host's memory, so some is kept free for them.
#pragma once

#include <sys/mman.h>

#include <cstddef>

namespace geryon {

constexpr std::size_t headroom_bytes = 200'000'000;

/// Returns whether the process could allocate `headroom_bytes` and `more` bytes beside them.
inline bool host_has_headroom(std::size_t more = 0) {
  void* trial = mmap(nullptr, headroom_bytes + more, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return trial != MAP_FAILED && munmap(trial, headroom_bytes + more) == 0;
}

}  // namespace geryon
