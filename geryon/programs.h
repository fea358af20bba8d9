#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "geryon/backend.h"
#include "geryon/disk_cache.h"

namespace geryon {

/// Holds one source text's compiled module, which is null until it has been built.
struct Program {
  const std::string* source = nullptr;
  /// This names the first kernel that was asked for, in error messages.
  std::string name;
  std::unique_ptr<Module> module;
  bool is_from_cache = false;
};

/// Turns source texts into modules, from the disk cache or the compiler, and several at a time where it can.
class ProgramBuilder {
 public:
  /// `device` names the device in error messages. With `takes_turns`, processes that share the cache never build the
  /// same program at once: PoCL may crash if they do, on a file that the other has just renamed.
  ProgramBuilder(Backend& backend, DiskCache cache, std::string device, bool takes_turns);

  /// Builds one program, or throws with the compiler's log. Its source is kept if MDACCEL_KEEP_PROGRAMS names a folder.
  void build(Program& program) const;
  /// Builds the programs on at most `threads` threads, while the calling one does `meanwhile`. It calls `when_slow`
  /// once if that takes long. An error stops them, and is thrown on the calling thread.
  void build_all(std::vector<Program*> programs, int threads, const std::function<void()>& meanwhile,
                 const std::function<void()>& when_slow) const;

 private:
  void load_or_compile(Program& program, const std::string& key) const;

  Backend& backend_;
  DiskCache cache_;
  std::string device_;
  bool takes_turns_;
};

/// Returns how many compilers this process should run at once, if so many processes share its machine.
int compilers_that_fit(int processes);

/// Calls `build`, and tries again if it throws an Error. Ranks that build one program at the same moment, as they do
/// for transforms or without our cache, race in PoCL's own cache, and the loser's build fails.
template <typename Build>
auto build_with_retries(const Build& build) {
  constexpr int most_attempts = 3;
  for (int attempt = 1;; ++attempt) {
    try {
      return build();
    } catch (const Error&) {
      if (attempt == most_attempts) throw;
    }
  }
}

}  // namespace geryon
