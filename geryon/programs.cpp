#include "geryon/programs.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdlib>
#include <exception>
#include <future>
#include <system_error>
#include <thread>
#include <utility>

#include "geryon/headroom.h"

namespace geryon {
namespace {

// PoCL takes this much to hand out any binary, and crashes if it does not get it.
constexpr std::size_t binary_scratch_bytes = std::size_t{256} << 20;
// This covers a compiler's own memory, and its thread's stack and heap.
constexpr std::size_t compiler_bytes = std::size_t{512} << 20;

constexpr std::chrono::seconds long_wait{2};

}  // namespace

ProgramBuilder::ProgramBuilder(Backend& backend, DiskCache cache, std::string device, bool takes_turns)
    : backend_(backend), cache_(std::move(cache)), device_(std::move(device)), takes_turns_(takes_turns) {}

void ProgramBuilder::build(Program& program) const {
  const std::string key = backend_.compiler_identity() + '\n' + *program.source;
  const auto work = [&] { load_or_compile(program, key); };
  takes_turns_ ? cache_.alone_with(key, work) : work();
  const char* folder = std::getenv("MDACCEL_KEEP_PROGRAMS");
  if (folder != nullptr && *folder != '\0') keep_text(folder, *program.source);
}

void ProgramBuilder::load_or_compile(Program& program, const std::string& key) const {
  if (const auto binary = cache_.find(key)) {
    try {
      program.module = backend_.load(*binary);
      program.is_from_cache = true;
      return;
    } catch (const Error&) {
      // The driver refuses the entry, so it is compiled again and replaced.
    }
  }
  try {
    auto module = build_with_retries([&] { return backend_.compile(*program.source); });
    if (host_has_headroom(binary_scratch_bytes)) cache_.store(key, module->binary());
    program.module = std::move(module);
  } catch (const Error& error) {
    throw Error("kernel " + program.name + " does not compile for " + device_ +
                ". Remove any extra compiler options, try another API, or update the driver. The compiler said, " +
                error.what());
  }
}

void ProgramBuilder::build_all(std::vector<Program*> programs, int threads, const std::function<void()>& meanwhile,
                               const std::function<void()>& when_slow) const {
  const auto deadline = std::chrono::steady_clock::now() + long_wait;
  bool has_told = false;
  const auto tell_if_slow = [&] {
    if (std::chrono::steady_clock::now() >= deadline && !std::exchange(has_told, true)) when_slow();
  };
  // Long sources tend to take longest, and should not be left for last.
  std::stable_sort(programs.begin(), programs.end(),
                   [](const Program* a, const Program* b) { return a->source->size() > b->source->size(); });
  std::vector<std::exception_ptr> errors(programs.size());
  std::atomic<std::size_t> next{0};
  const auto build_next = [&] {
    const std::size_t index = next++;
    if (index >= programs.size()) return false;
    try {
      build(*programs[index]);
    } catch (...) {
      errors[index] = std::current_exception();
      next = programs.size();
    }
    return true;
  };
  std::vector<std::future<void>> workers;
  try {
    while (threads > 1 && workers.size() < std::min<std::size_t>(threads, programs.size())) {
      workers.push_back(std::async(std::launch::async, [&] {
        while (build_next()) {
        }
      }));
    }
  } catch (const std::system_error&) {
    // The process may have no more threads, so the work falls to those that it has.
  }
  meanwhile();
  while (workers.empty() && build_next()) tell_if_slow();
  for (const std::future<void>& worker : workers) {
    if (worker.wait_until(deadline) == std::future_status::timeout) tell_if_slow();
    worker.wait();
  }
  for (const std::exception_ptr& error : errors) {
    if (error) std::rethrow_exception(error);
  }
}

int compilers_that_fit(int processes) {
  const auto all_cores = static_cast<int>(std::thread::hardware_concurrency());
  cpu_set_t allowed;
  const int own_cores = sched_getaffinity(0, sizeof(allowed), &allowed) == 0 ? CPU_COUNT(&allowed) : all_cores;
  // The compilers leave half of the machine's memory alone.
  const auto memory = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE) / 2;
  int count = std::min(own_cores, std::min(all_cores, static_cast<int>(memory / compiler_bytes)) / processes);
  while (count > 1 && !host_has_headroom(count * compiler_bytes)) --count;
  return std::max(count, 1);
}

}  // namespace geryon
