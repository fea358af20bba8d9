#include "geryon/device.h"

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <string_view>
#include <utility>

#ifdef _OPENMP
#include <omp.h>
#endif

#include "geryon/headroom.h"
#include "geryon/staging.h"

namespace geryon {
namespace {

int default_copy_threads([[maybe_unused]] const DeviceInfo& info) {
#ifdef _OPENMP
  if (info.is_gpu) return omp_get_num_procs();
#endif
  return 1;
}

std::string megabytes(std::size_t bytes) { return std::to_string((bytes + 999'999) / 1'000'000) + " MB"; }

// This word is NaN as a float and as either half of a double, and far beyond any array as an index or a count.
constexpr std::uint32_t poison_word = 0x7ff77ff7;

std::string_view setting(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr ? value : "";
}

std::size_t chosen_buffer_limit() {
  const std::string_view text = setting("MDACCEL_BUFFER_LIMIT");
  if (text.empty()) return std::numeric_limits<std::size_t>::max();
  std::size_t bytes = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), bytes).ptr != text.data() + text.size() || bytes == 0) {
    throw Error("MDACCEL_BUFFER_LIMIT must be a positive number of bytes, not " + std::string(text));
  }
  return bytes;
}

}  // namespace

Buffer::~Buffer() {
  if (device_ == nullptr) return;
  device_->counters_.bytes_allocated -= bytes_;
  device_->deferred_.forget(memory_.get());
}

void Buffer::swap(Buffer& other) noexcept {
  std::swap(device_, other.device_);
  std::swap(memory_, other.memory_);
  std::swap(bytes_, other.bytes_);
}

void Kernel::check(const Argument* arguments, std::size_t count) const {
  if (count != parameters_.size()) {
    throw Error("it takes " + std::to_string(parameters_.size()) + " arguments, not " + std::to_string(count));
  }
  for (std::size_t index = 0; index < count; ++index) {
    if (arguments[index].kind != parameters_[index].kind) {
      throw Error("argument " + parameters_[index].name + " has the wrong type");
    }
    // HIP cannot be asked for a parameter's size.
    if (parameters_[index].bytes != 0 && arguments[index].bytes != parameters_[index].bytes) {
      throw Error("argument " + std::to_string(index + 1) + " has the wrong size");
    }
  }
}

void Kernel::enqueue(Launch launch, const Argument* arguments, std::size_t count) {
  if (!function_ && !device_->drops_work()) function_ = device_->function_of(*program_, name_);
  try {
    check(arguments, count);
    if (launch.threads == 0 || device_->drops_work()) return;
    if (device_->profiling_) device_->backend_->start_clock();
    function_->launch((launch.threads + block_size_ - 1) / block_size_, block_size_, arguments, count);
    if (device_->profiling_) device_->profile_[name_].add(device_->backend_->stop_clock(), launch.bytes);
  } catch (const Error& error) {
    throw Error("kernel " + name_ + " on " + device_->label() + ": " + error.what());
  }
}

Device::Device(DeviceInfo info, const DeviceOptions& options)
    : info_(std::move(info)),
      compile_threads_(options.compile_threads),
      processes_(options.processes),
      copy_threads_(
          std::min(most_copy_threads, options.copy_threads > 0 ? options.copy_threads : default_copy_threads(info_))),
      chosen_buffer_limit_(chosen_buffer_limit()) {
  try {
    backend_ = driver_for(info_.api).open(info_, options.opencl_flags);
    builder_.emplace(*backend_, DiskCache(options.cache_folder), label(), /*takes_turns=*/!info_.is_gpu);
    staging_ = backend_->allocate_pinned(3 * piece_bytes);
    buffer_limit_ = std::min(backend_->buffer_limit(), chosen_buffer_limit_);
    if (setting("MDACCEL_POISON") == "1") {
      poison_ = backend_->allocate_pinned(piece_bytes);
      std::fill_n(reinterpret_cast<std::uint32_t*>(poison_->data()), piece_bytes / sizeof(poison_word), poison_word);
    }
  } catch (const Error& error) {
    throw Error("cannot use " + label() + ": " + error.what() + "; is another process holding it?");
  }
}

std::string Device::label() const { return info_.name + " (" + name_of(info_.api) + ")"; }

Error Device::out_of_memory(std::size_t bytes, const std::string& purpose) {
  std::string text = "out of memory on " + label() + ": needed " + megabytes(bytes) + " more" + purpose +
                     " beside the " + megabytes(counters_.bytes_allocated) + " in use; the device has " +
                     megabytes(info_.memory_bytes);
  if (has_room(bytes)) {
    const std::size_t largest = backend_->largest_allocation();
    text += largest < bytes ? ", but can give only " + megabytes(largest) + " at present"
                            : ", but other programs or a limit on this process keep the rest from it";
  }
  return Error{text + ". Use a smaller system or more devices"};
}

void Device::require_room(std::size_t bytes, const char* purpose) {
  if (!has_room(bytes)) throw out_of_memory(bytes, std::string(" for ") + purpose);
}

void Device::require_headroom() const {
  if (host_has_headroom()) return;
  throw Error("out of memory on the host: needed " + megabytes(headroom_bytes) + " more to compile for " + label() +
              ", where " + megabytes(counters_.bytes_allocated) + " are in use; the device has " +
              megabytes(info_.memory_bytes) + ". Use a smaller system, or raise this process's limit");
}

void Device::poison(Memory& memory, std::size_t bytes) {
  for (std::size_t offset = 0; offset < bytes; offset += piece_bytes) {
    backend_->enqueue_write(memory, offset, poison_->data(), std::min(piece_bytes, bytes - offset));
  }
}

Buffer Device::try_to_allocate(std::size_t bytes) {
  Buffer buffer;
  if (has_room(bytes) && bytes <= chosen_buffer_limit_) buffer.memory_ = backend_->allocate(bytes);
  // A CPU device may compile at any launch, in the memory that its buffers leave.
  if (!buffer.memory_ || (!info_.is_gpu && !host_has_headroom())) return {};
  buffer.device_ = this;
  buffer.bytes_ = bytes;
  ++counters_.allocations;
  counters_.bytes_allocated += bytes;
  counters_.peak_bytes_allocated = std::max(counters_.peak_bytes_allocated, counters_.bytes_allocated);
  if (poison_ && !standby_) poison(*buffer.memory_, bytes);
  return buffer;
}

Buffer Device::allocate(std::size_t bytes) {
  if (bytes == 0) return {};
  Buffer buffer = try_to_allocate(bytes);
  if (buffer.memory_) return buffer;
  if (!has_room(bytes) || bytes <= buffer_limit_) throw out_of_memory(bytes);
  throw Error("an array of " + std::to_string(bytes) + " bytes exceeds the limit of " + std::to_string(buffer_limit_) +
              " for one buffer on " + label() + " (" +
              (buffer_limit_ == chosen_buffer_limit_ ? "MDACCEL_BUFFER_LIMIT" : "CL_DEVICE_MAX_MEM_ALLOC_SIZE") +
              "). Use a smaller system or more MPI ranks, which may share the device under package gpu pool off");
}

void Device::reserve(Buffer& buffer, std::size_t bytes) {
  if (bytes <= buffer.bytes()) return;
  buffer = Buffer();
  // The slack must not be what fails.
  buffer = try_to_allocate(std::max(bytes, std::min(bytes + bytes / 32, buffer_limit_)));
  if (buffer.bytes() == 0) buffer = allocate(bytes);
}

void Device::reserve(HostBuffer& buffer, std::size_t bytes) {
  if (bytes <= buffer.bytes_) return;
  finish();
  buffer = HostBuffer();
  const std::size_t with_slack = std::max(bytes, std::min(bytes + bytes / 4, buffer_limit_));
  buffer.memory_ = backend_->allocate_pinned(with_slack);
  buffer.bytes_ = with_slack;
}

void Device::grow(Buffer& buffer, std::size_t bytes) {
  if (bytes <= buffer.bytes()) return;
  Buffer larger;
  reserve(larger, bytes);
  if (buffer.bytes() > 0) backend_->enqueue_copy(*larger.memory_, *buffer.memory_, buffer.bytes());
  if (buffer.bytes() > 0 && standby_) deferred_.copy(*larger.memory_, *buffer.memory_);
  buffer.swap(larger);
}

void Device::side_by_side(const std::function<void()>& first, const std::function<void()>& second) {
  const std::size_t branch = branches_in_use_;
  // A profile times each launch alone.
  if (profiling_ || standby_ || branch == most_branches) {
    first();
    return second();
  }
  bool has_entered = false;
  const auto finish = [&] {
    branches_in_use_ = branch;
    if (has_entered) backend_->join(branch);
  };
  backend_->fork(branch);
  try {
    branches_in_use_ = branch + 1;
    first();
    backend_->enter_branch(branch);
    has_entered = true;
    // A branch has no branches of its own.
    branches_in_use_ = most_branches;
    second();
  } catch (...) {
    finish();
    throw;
  }
  finish();
}

void Device::as_graph(const std::function<void()>& work) {
  if (drops_work()) return work();
  backend_->start_sequence();
  try {
    work();
  } catch (...) {
    backend_->end_sequence();
    throw;
  }
  backend_->end_sequence();
}

std::string Device::fft_unsupported_reason() {
  try {
    backend_->require_fft();
    return {};
  } catch (const Error& error) {
    return error.what();
  }
}

void Device::plan_fft(const FftShape& shape, FftCount count) {
  if (fft_plan_ && !(shape == fft_shape_)) {
    fft_plan_.swap(earlier_fft_plan_);
    std::swap(fft_shape_, earlier_fft_shape_);
  }
  if (!fft_plan_ || !(shape == fft_shape_)) {
    fft_plan_.reset();
    require_headroom();
    fft_plan_ = build_with_retries([&] { return backend_->plan_fft(shape); });
    fft_shape_ = shape;
  }
  if (count == FftCount::pair) fft_plan_->plan_pair();
}

void Device::fft(const FftShape& shape, Buffer& data, FftCount count) {
  const std::size_t bytes = static_cast<std::size_t>(count) * shape.bytes();
  check_range(data, bytes);
  if (standby_) return;
  if (rehearsal_) {
    rehearsal_->fft = shape;
    rehearsal_->fft_count = std::max(rehearsal_->fft_count, count);
    return;
  }
  plan_fft(shape, count);
  const auto enqueue = count == FftCount::pair ? &FftPlan::enqueue_pair : &FftPlan::enqueue;
  if (!profiling_) return (*fft_plan_.*enqueue)(*data.memory_);
  // The library's launches are out of the device clock's reach.
  finish();
  const auto start = std::chrono::steady_clock::now();
  (*fft_plan_.*enqueue)(*data.memory_);
  finish();
  profile_["fft"].add(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count(),
                      2 * static_cast<double>(bytes));
}

void Device::count_built(const Program& program) {
  ++(program.is_from_cache ? counters_.programs_loaded : counters_.programs_compiled);
}

std::unique_ptr<Function> Device::function_of(Program& program, const std::string& name) {
  require_headroom();
  if (!program.module) {
    builder_.value().build(program);
    count_built(program);
  }
  return program.module->function(name);
}

Kernel Device::kernel(const std::string& source, const std::string& name, int block_size) {
  Kernel kernel;
  kernel.parameters_ = parameters_of(source, name);
  const auto [entry, is_new] = programs_.try_emplace(source);
  Program& program = entry->second;
  if (is_new) {
    program.source = &entry->first;
    program.name = name;
    ++counters_.programs_requested;
    if (rehearsal_ && !standby_) rehearsal_->programs.push_back(&program);
  }
  kernel.device_ = this;
  kernel.program_ = &program;
  if (!drops_work()) kernel.function_ = function_of(program, name);
  kernel.name_ = name;
  kernel.block_size_ = block_size;
  return kernel;
}

void Device::without_counting(const std::function<void()>& work) {
  const Counters before = counters_;
  work();
  counters_.bytes_uploaded = before.bytes_uploaded;
  counters_.bytes_downloaded = before.bytes_downloaded;
  counters_.waits = before.waits;
}

void Device::rehearse(const std::function<void()>& work, const std::function<void(int)>& when_slow) {
  rehearsal_ = Wanted();
  try {
    without_counting(work);
  } catch (...) {
    rehearsal_.reset();
    throw;
  }
  const Wanted wanted = std::exchange(rehearsal_, std::nullopt).value();
  require_headroom();
  // PoCL compiles one program at a time, however many threads ask.
  const int threads = compile_threads_ > 0 ? compile_threads_ : info_.is_gpu ? compilers_that_fit(processes_) : 1;
  builder_.value().build_all(
      wanted.programs, threads,
      [&] {
        if (wanted.fft) plan_fft(*wanted.fft, wanted.fft_count);
      },
      [&] {
        if (when_slow) when_slow(static_cast<int>(wanted.programs.size()));
      });
  for (const Program* program : wanted.programs) count_built(*program);
}

}  // namespace geryon
