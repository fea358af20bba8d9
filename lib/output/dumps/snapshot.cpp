#include "lib/output/dumps/snapshot.h"

#include <algorithm>

#include "lib/core/error.h"

namespace mdaccel {
namespace {

// The kernel counts words in ints, and its last block of threads overshoots.
constexpr std::size_t most_snapshot_bytes = std::size_t{1} << 32;

template <std::size_t cell_bytes>
void copy_cells(const std::byte* first, std::size_t stride, std::size_t count, std::byte* target) {
  if (count > 0 && stride == cell_bytes) {
    std::memcpy(target, first, count * cell_bytes);
    return;
  }
  for (std::size_t i = 0; i < count; ++i) std::memcpy(target + i * cell_bytes, first + i * stride, cell_bytes);
}

}  // namespace

Snapshot::~Snapshot() {
  if (block_ != nullptr) block_->is_in_use = false;
}

bool Snapshot::fits(Context& context, std::int64_t atoms, std::size_t columns) {
  return (atoms + 1) * columns * sizeof(double) <= std::min(context.device().buffer_limit(), most_snapshot_bytes);
}

const Snapshot::Column& Snapshot::add(Field& field, int width, int component) {
  using Cell = Column::Cell;
  using Element = AtomArray::Element;
  const NumberFormat& format = context_.format();
  const Element element = field.traits().element;
  Column& column = on_device_[{&field, component}];
  if (element == Element::integer) {
    column.cell_ = width == 1 ? Cell::int32 : Cell::int64;
  } else if (element == Element::coord) {
    column.cell_ = format.precision == Precision::single ? Cell::fixed_point : Cell::float64;
  } else {
    const std::size_t bytes = element == Element::real ? format.real_bytes() : format.accum_bytes();
    column.cell_ = bytes == sizeof(float) ? Cell::float32 : Cell::float64;
  }
  column.scale_ = CoordScale(format.length_unit);
  column.stride_ = column.cell_bytes() * (element == Element::integer ? 1 : width);
  return column;
}

// Each block starts where a double may.
std::size_t Snapshot::block_bytes(std::size_t row_bytes) const {
  return (atoms_.owned() * row_bytes + sizeof(double) - 1) / sizeof(double) * sizeof(double);
}

std::size_t Snapshot::bytes() const {
  std::size_t sum = 0;
  for (const auto& [source, column] : on_device_) sum += block_bytes(column.cell_bytes());
  for (const Column& column : on_host_) sum += block_bytes(column.cell_bytes());
  return sum;
}

void Snapshot::take(SnapshotMemory& memory) {
  check_order(block_ == nullptr, "a snapshot is taken once");
  if (bytes() > most_snapshot_bytes) throw Error("a dump's snapshot has grown beyond 4 GB; use more MPI ranks");
  const auto unused = std::find_if(memory.blocks_.begin(), memory.blocks_.end(),
                                   [](const SnapshotMemory::Block& block) { return !block.is_in_use; });
  block_ = unused != memory.blocks_.end() ? &*unused : &memory.blocks_.emplace_back();
  block_->is_in_use = true;
  geryon::Device& device = context_.device();
  device.reserve(block_->buffer, bytes());
  std::size_t from_device = 0;
  for (const auto& [source, column] : on_device_) from_device += block_bytes(column.cell_bytes());
  if (from_device > 0) {
    device.reserve(memory.on_device_, from_device);
    copy_from_device(memory.on_device_);
    device.start_download(block_->buffer, memory.on_device_, from_device);
    device.mark();
  }
  copy_from_host(block_->buffer.data() + from_device);
  if (from_device > 0) device.wait_for_mark();
}

// Neighboring components of a field share a launch and a block.
void Snapshot::copy_from_device(Buffer& staging) {
  const auto words = [](std::size_t bytes) { return static_cast<int>(bytes / sizeof(int)); };
  std::size_t start = 0;
  for (auto next = on_device_.begin(); next != on_device_.end();) {
    const auto first = next;
    Field& field = *first->first.first;
    const int component = first->first.second;
    int count = 0;
    while (next != on_device_.end() && next->first == std::pair(&field, component + count)) {
      ++next;
      ++count;
    }
    const std::size_t cell_bytes = first->second.cell_bytes();
    const int taken = words(count * cell_bytes);
    const Buffer& rows = field.on_device(Access::read);
    context_.integer_kernel("take_columns", "kernels/output/dumps/snapshot.cl")(
        {static_cast<std::size_t>(atoms_.owned()) * taken, 2.0 * static_cast<double>(block_bytes(count * cell_bytes))},
        atoms_.owned(), words(first->second.stride_), words(component * cell_bytes), taken, words(start),
        field.traits().order == AtomArray::Order::device ? 1 : 0, atoms_.order.host_index, rows, staging);
    for (auto one = first; one != next; ++one) {
      one->second.first_ = block_->buffer.data() + start + (one->first.second - component) * cell_bytes;
      one->second.stride_ = count * cell_bytes;
    }
    start += block_bytes(count * cell_bytes);
  }
}

void Snapshot::copy_from_host(std::byte* target) {
  for (Column& column : on_host_) {
    const auto copy = column.cell_bytes() == 4 ? copy_cells<4> : copy_cells<8>;
    copy(column.first_, column.stride_, atoms_.owned(), target);
    column.first_ = target;
    column.stride_ = column.cell_bytes();
    target += block_bytes(column.cell_bytes());
  }
}

}  // namespace mdaccel
