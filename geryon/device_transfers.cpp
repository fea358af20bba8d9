// How a Device fills buffers, copies them to and from the host, and waits for that.
#include <algorithm>
#include <chrono>
#include <cstring>
#include <utility>

#include "geryon/device.h"
#include "geryon/staging.h"

namespace geryon {
namespace {

template <typename Wait>
void count_wait(Counters& counters, const Wait& wait) {
  ++counters.waits;
  const auto start = std::chrono::steady_clock::now();
  wait();
  counters.seconds_waited += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace

void Device::check_range(const Buffer& buffer, std::size_t end) const {
  if (end > buffer.bytes()) {
    throw Error("an access to " + std::to_string(end) + " bytes overruns a buffer of " +
                std::to_string(buffer.bytes()) + " on " + label());
  }
}

void Device::fill(Buffer& buffer, unsigned char value, std::size_t bytes, std::size_t start) {
  if (bytes == 0) return;
  check_range(buffer, start + bytes);
  if (standby_) return deferred_.add(*buffer.memory_, {start, bytes, {std::byte{value}}});
  backend_->enqueue_fill(*buffer.memory_, start, value, bytes);
}

void Device::set_standby(bool on) {
  standby_ = on;
  deferred_.take([&](Memory& memory, const DeferredWrites::Write& write) {
    write.data.size() == 1
        ? backend_->enqueue_fill(memory, write.start, std::to_integer<unsigned char>(write.data[0]), write.bytes)
        : backend_->enqueue_write(memory, write.start, write.data.data(), write.bytes);
    backend_->finish();
  });
  // What is under way must not outlast the memory that it reads.
  if (on) backend_->finish();
}

void Device::start_upload(Buffer& to, const HostBuffer& from, std::size_t bytes, std::size_t start) {
  if (bytes == 0) return;
  check_range(to, start + bytes);
  if (standby_) return upload(to, from.data(), bytes, start);
  backend_->enqueue_write(*to.memory_, start, from.data(), bytes);
  counters_.bytes_uploaded += bytes;
}

void Device::start_download(HostBuffer& to, const Buffer& from, std::size_t bytes, std::size_t start) {
  if (bytes == 0) return;
  check_range(from, start + bytes);
  reserve(to, bytes);
  if (drops_work()) return;
  backend_->enqueue_read(to.data(), *from.memory_, start, bytes);
  counters_.bytes_downloaded += bytes;
}

std::byte* Device::next_staging_piece() {
  second_piece_ = !second_piece_;
  return staging_->data() + (second_piece_ ? piece_bytes : 0);
}

void Device::handle(const PieceHandler& handler, std::byte* piece, std::size_t offset, std::size_t bytes) const {
  if (copy_threads_ == 1 || bytes < piece_bytes / 2) return handler(piece, offset, bytes);
#ifdef _OPENMP
#pragma omp parallel for num_threads(copy_threads_)
#endif
  for (std::size_t start = 0; start < bytes; start += slice_bytes) {
    handler(piece + start, offset + start, std::min(slice_bytes, bytes - start));
  }
}

void Device::upload(Buffer& to, std::size_t bytes, const PieceHandler& produce, std::size_t start) {
  check_range(to, start + bytes);
  if (standby_ && bytes > 0) {
    std::vector<std::byte> data(bytes);
    produce(data.data(), 0, bytes);
    return deferred_.add(*to.memory_, {start, bytes, std::move(data)});
  }
  counters_.bytes_uploaded += bytes;
  // Small uploads line up in a third piece, and so need not wait for each other.
  if (bytes > 0 && bytes <= piece_bytes - lined_up_bytes_) {
    std::byte* place = staging_->data() + 2 * piece_bytes + lined_up_bytes_;
    handle(produce, place, 0, bytes);
    backend_->enqueue_write(*to.memory_, start, place, bytes);
    lined_up_bytes_ += (bytes + staging_alignment - 1) / staging_alignment * staging_alignment;
    return;
  }
  for (std::size_t offset = 0; offset < bytes; offset += piece_bytes) {
    const std::size_t size = std::min(piece_bytes, bytes - offset);
    std::byte* piece = next_staging_piece();
    handle(produce, piece, offset, size);
    // At most one copy is in flight, and it reads the other piece.
    if (upload_in_flight_) finish();
    backend_->enqueue_write(*to.memory_, start + offset, piece, size);
    upload_in_flight_ = true;
  }
}

void Device::download(const Buffer& from, std::size_t bytes, const PieceHandler& consume, std::size_t start) {
  check_range(from, start + bytes);
  if (drops_work()) return;
  const auto size_at = [&](std::size_t offset) { return std::min(piece_bytes, bytes - offset); };
  const auto request = [&](std::size_t offset) -> std::byte* {
    if (offset >= bytes) return nullptr;
    std::byte* piece = next_staging_piece();
    backend_->enqueue_read(piece, *from.memory_, start + offset, size_at(offset));
    return piece;
  };
  std::byte* piece = request(0);
  for (std::size_t offset = 0; offset < bytes; offset += piece_bytes) {
    finish();
    handle(consume, std::exchange(piece, request(offset + piece_bytes)), offset, size_at(offset));
  }
  counters_.bytes_downloaded += bytes;
}

void Device::upload(Buffer& to, const void* from, std::size_t bytes, std::size_t start) {
  const auto copy = [from](std::byte* piece, std::size_t offset, std::size_t size) {
    std::memcpy(piece, static_cast<const std::byte*>(from) + offset, size);
  };
  upload(to, bytes, copy, start);
}

void Device::download(void* to, const Buffer& from, std::size_t bytes, std::size_t start) {
  const auto copy = [to](const std::byte* piece, std::size_t offset, std::size_t size) {
    std::memcpy(static_cast<std::byte*>(to) + offset, piece, size);
  };
  download(from, bytes, copy, start);
}

void Device::wait_for_mark() {
  if (standby_) return;
  count_wait(counters_, [this] { backend_->wait_for_mark(); });
}

void Device::finish() {
  if (standby_) return;
  try {
    count_wait(counters_, [this] { backend_->finish(); });
  } catch (const Error& error) {
    throw Error(label() + ": " + error.what());
  }
  upload_in_flight_ = false;
  lined_up_bytes_ = 0;
}

}  // namespace geryon
