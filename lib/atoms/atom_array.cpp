#include "lib/atoms/atom_array.h"

#include <algorithm>
#include <utility>

#include "lib/domain/halo.h"

namespace mdaccel {
namespace {

constexpr unsigned char nan_byte = 0xff;

template <typename Stored, typename Convert>
void upload_converted(geryon::Device& device, Buffer& to, const double* from, std::size_t count, Convert convert) {
  device.upload(to, count * sizeof(Stored), [&](std::byte* piece, std::size_t offset, std::size_t bytes) {
    const double* values = from + offset / sizeof(Stored);
    std::transform(values, values + bytes / sizeof(Stored), reinterpret_cast<Stored*>(piece), convert);
  });
}

// Downloads `count` values, and calls `take(index, value)` for each, possibly on several threads.
template <typename Stored, typename Take>
void download_each(geryon::Device& device, const Buffer& from, std::size_t count, Take take) {
  device.download(from, count * sizeof(Stored), [&](const std::byte* piece, std::size_t offset, std::size_t bytes) {
    const auto* values = reinterpret_cast<const Stored*>(piece);
    const std::size_t first = offset / sizeof(Stored);
    for (std::size_t k = 0; k < bytes / sizeof(Stored); ++k) take(first + k, values[k]);
  });
}

}  // namespace

AtomArray::AtomArray(Context& context, AtomOrder& shared, Element element, Order order, Locator host)
    : context_(context),
      shared_(shared),
      element_(element),
      is_sorted_(order == Order::device),
      host_(std::move(host)) {}

std::size_t AtomArray::element_bytes() const {
  if (element_ == Element::accum) return context_.format().accum_bytes();
  if (element_ == Element::real) return context_.format().real_bytes();
  return element_ == Element::coord ? 8 : sizeof(int);
}

void AtomArray::reset(int atoms, int width) {
  shared_.flush();
  ++version_;
  atoms_ = atoms;
  width_ = width;
  host_current_ = true;
  device_current_ = false;
}

Buffer& AtomArray::on_device(Access access) {
  shared_.flush();
  return claim(access);
}

Buffer& AtomArray::claim(Access access) {
  if (access != Access::read) ++version_;
  if (access != Access::read && shared_.is_launching) ++launches_;
  const std::size_t room = std::max(atoms_, shared_.rows_with_halo) * row_bytes();
  device_current_ ? context_.device().grow(buffer_, room) : context_.device().reserve(buffer_, room);
  if (!device_current_ && access != Access::overwrite) upload();
  device_current_ = true;
  if (access != Access::read && std::exchange(host_current_, false) && context_.poisons() && values() > 0 &&
      !stays_partly_valid) {
    std::memset(host_(), nan_byte, values() * (element_ == Element::integer ? sizeof(int) : sizeof(double)));
    after_host_is_written();
  }
  return buffer_;
}

Buffer& AtomArray::with_remote() {
  on_device(Access::read);
  if (shared_.halo != nullptr && std::exchange(version_of_remote_, version_) != version_) {
    shared_.halo->share(buffer_, row_bytes(), is_sorted_ ? Halo::Order::device : Halo::Order::host);
  }
  return buffer_;
}

void AtomArray::on_host(Access access) {
  shared_.flush();
  if (access != Access::read) ++version_;
  if (!host_current_ && access != Access::overwrite && values() > 0) {
    if (element_ == Element::integer) {
      context_.device().download(host_(), buffer_, device_bytes());
    } else {
      download([host = static_cast<double*>(host_())](std::size_t index, double value) { host[index] = value; });
    }
    after_host_is_written();
  }
  host_current_ = true;
  if (access != Access::read && std::exchange(device_current_, false) && context_.poisons()) {
    context_.device().fill(buffer_, nan_byte, device_bytes());
  }
}

Buffer& AtomArray::device_only(int atoms) {
  context_.device().reserve(buffer_, std::max(atoms, atoms_) * element_bytes() * width_);
  return buffer_;
}

void AtomArray::adopt_device_copy() {
  device_current_ = true;
  host_current_ = false;
}

void AtomArray::add_to(double* sums) {
  download([sums](std::size_t index, double value) { sums[index] += value; });
}

void AtomArray::reorder(const char* kernel, const Buffer& from, Buffer& to) {
  const int words = static_cast<int>(element_bytes() / 4) * width_;
  context_.integer_kernel(kernel, "kernels/core/reorder.cl")(
      {static_cast<std::size_t>(atoms_), 2.0 * static_cast<double>(device_bytes())}, atoms_, words, shared_.host_index,
      from, to);
}

void AtomArray::upload() {
  if (values() == 0) return;
  Buffer& target = is_sorted_ ? shared_.staging : buffer_;
  geryon::Device& device = context_.device();
  device.reserve(target, device_bytes());
  before_host_is_read();
  const void* host = host_();
  if (element_ == Element::coord && context_.format().precision == Precision::single) {
    const auto to_fixed_point = [scale = CoordScale(context_.format().length_unit)](double length) {
      std::int64_t coord = 0;
      scale.store(length, coord);
      return coord;
    };
    upload_converted<std::int64_t>(device, target, static_cast<const double*>(host), values(), to_fixed_point);
  } else if (element_ != Element::integer && element_bytes() == sizeof(float)) {
    upload_converted<float>(device, target, static_cast<const double*>(host), values(),
                            [](double value) { return static_cast<float>(value); });
  } else {
    device.upload(target, host, device_bytes());
  }
  if (is_sorted_) reorder("to_device_order", target, buffer_);
}

template <typename Store>
void AtomArray::download(Store store) {
  if (is_sorted_) {
    context_.device().reserve(shared_.staging, device_bytes());
    reorder("to_host_order", buffer_, shared_.staging);
  }
  download_values(is_sorted_ ? shared_.staging : buffer_, values(), store);
}

template <typename Store>
void AtomArray::download_values(const Buffer& source, std::size_t count, Store store) {
  geryon::Device& device = context_.device();
  if (element_ == Element::coord && context_.format().precision == Precision::single) {
    const CoordScale scale(context_.format().length_unit);
    download_each<std::int64_t>(device, source, count,
                                [&](std::size_t index, std::int64_t coord) { store(index, scale.length(coord)); });
  } else if (element_bytes() == sizeof(float)) {
    download_each<float>(device, source, count, store);
  } else {
    download_each<double>(device, source, count, store);
  }
}

void AtomArray::unsort() {
  on_device(Access::read);
  context_.device().reserve(shared_.staging, shared_.rows_with_halo * row_bytes());
  reorder("to_host_order", buffer_, shared_.staging);
  buffer_.swap(shared_.staging);
}

void AtomArray::hand_to_host(const Buffer& device_rows, const std::vector<int>& rows) {
  if (host_current_ || rows.empty() || width_ == 0) return;
  context_.gather_rows(static_cast<int>(rows.size()), row_bytes(), device_rows, buffer_, shared_.staging);
  const std::size_t width = width_;
  const auto store = [&](auto* host) {
    return [&rows, host, width](std::size_t index, auto value) {
      host[rows[index / width] * width + index % width] = value;
    };
  };
  if (element_ == Element::integer) {
    download_each<int>(context_.device(), shared_.staging, rows.size() * width, store(static_cast<int*>(host_())));
  } else {
    download_values(shared_.staging, rows.size() * width, store(static_cast<double*>(host_())));
  }
  after_host_is_written();
}

void AtomArray::follow_host(const Buffer& moves, int move_count, int atoms) {
  ++version_;
  atoms_ = atoms;
  if (!device_current_ || width_ == 0) return;
  context_.integer_kernel("move_rows", "kernels/core/reorder.cl")(
      {static_cast<std::size_t>(move_count)}, move_count, static_cast<int>(row_bytes() / sizeof(int)), moves, buffer_);
  context_.device().grow(buffer_, device_bytes());
}

}  // namespace mdaccel
