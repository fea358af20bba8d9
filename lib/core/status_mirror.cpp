#include "lib/core/status_mirror.h"

#include <cstddef>
#include <utility>

#include "lib/core/error.h"

namespace mdaccel {
namespace {

constexpr std::size_t scalars_start = offsetof(Status, scalars);
constexpr std::size_t reports_start = offsetof(Status, fault_counts);
static_assert(scalars_start % sizeof(double) == 0);

}  // namespace

Buffer& StatusMirror::buffer() {
  if (buffer_.bytes() == 0) {
    buffer_ = device_.allocate(sizeof(Status));
    device_.fill(buffer_, 0, sizeof(Status));
  }
  return buffer_;
}

const Status& StatusMirror::on_host() {
  if (!is_current_) device_.download(copy_.get(), buffer_, scalars_start + taken_.rbegin()->second);
  is_current_ = true;
  return *copy_;
}

Status StatusMirror::take_reports() {
  Status whole = on_host();
  device_.download(whole.fault_counts, buffer_, sizeof(Status) - reports_start, reports_start);
  device_.fill(buffer_, 0, sizeof(Status::fault_counts), reports_start);
  device_.fill(buffer_, 0, scalars_start - offsetof(Status, has_faults), offsetof(Status, has_faults));
  copy_->has_faults = copy_->warning_count = 0;
  return whole;
}

void StatusMirror::resume() {
  device_.fill(buffer(), 0, sizeof(Status::halted));
  copy_->halted[0] = copy_->halted[1] = 0;
}

Scalars::Scalars(StatusMirror& status, std::size_t bytes) : status_(status) {
  const std::size_t whole = (bytes / sizeof(double) + 1) * sizeof(double);
  for (const auto& [start, end] : status.taken_) {
    if (offset_ + whole <= start) break;
    offset_ = end;
  }
  if (offset_ + whole > SCALAR_BYTES) throw Error("the fixes and force terms need more than 64 KB of scalars");
  status.taken_[offset_] = offset_ + whole;
}

const std::byte* Scalars::bytes() {
  status_.on_host();
  return status_.scalars() + offset_;
}

void Scalars::write(const void* from, std::size_t count) {
  std::byte* copy = status_.scalars() + offset_;
  // Only this owner's launches change the bytes, and it has read their results.
  if (std::exchange(is_written_, true) && std::memcmp(copy, from, count) == 0) return;
  std::memcpy(copy, from, count);
  status_.device_.upload(status_.buffer(), from, count, scalars_start + offset_);
}

}  // namespace mdaccel
