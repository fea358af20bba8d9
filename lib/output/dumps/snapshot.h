// A snapshot holds some columns of the owned atoms, in the host's order, for as long as a frame needs them.
#pragma once

#include <atomic>
#include <cstdint>
#include <cstring>
#include <list>
#include <map>

#include "lib/atoms/atoms.h"

namespace mdaccel {

/// Keeps the memory of snapshots for reuse, since page-locked memory is slow to get. It must outlive them.
class SnapshotMemory {
  friend class Snapshot;

  struct Block {
    geryon::HostBuffer buffer;
    /// A snapshot may end on any thread.
    std::atomic<bool> is_in_use = false;
  };

  Buffer on_device_;
  std::list<Block> blocks_;
};

/// Copies the columns that have been added to it with one transfer. Once it is taken, any thread may read it.
class Snapshot {
 public:
  /// Gives one number for each atom. It stays in place while its snapshot lives.
  class Column {
   public:
    /// Returns an atom's number, in the host's units.
    double operator[](std::size_t atom) const {
      if (cell_ == Cell::float64) return load<double>(atom);
      if (cell_ == Cell::float32) return load<float>(atom);
      return cell_ == Cell::fixed_point ? scale_.length(load<std::int64_t>(atom)) : static_cast<double>(integer(atom));
    }
    /// Returns an atom's number in a column of integers.
    std::int64_t integer(std::size_t atom) const {
      return cell_ == Cell::int32 ? load<std::int32_t>(atom) : load<std::int64_t>(atom);
    }

   private:
    friend class Snapshot;
    enum class Cell { int32, int64, float32, float64, fixed_point };

    std::size_t cell_bytes() const { return cell_ == Cell::int32 || cell_ == Cell::float32 ? 4 : 8; }
    template <typename Number>
    Number load(std::size_t atom) const {
      Number number;
      std::memcpy(&number, first_ + atom * stride_, sizeof(number));
      return number;
    }

    Cell cell_ = Cell::float64;
    CoordScale scale_{1};
    const std::byte* first_ = nullptr;
    std::size_t stride_ = 0;
  };

  /// Starts a snapshot without columns.
  Snapshot(Context& context, Atoms& atoms) : context_(context), atoms_(atoms) {}
  Snapshot(const Snapshot&) = delete;
  Snapshot& operator=(const Snapshot&) = delete;
  ~Snapshot();

  /// Returns whether a snapshot of so many atoms and columns fits the device's limit on one buffer, and its indices.
  static bool fits(Context& context, std::int64_t atoms, std::size_t columns);

  /// Adds one of the `width` values in each row of a field on the device. A row of integers counts as one value.
  const Column& add(Field& field, int width, int component);
  /// Adds one of the `width` values in each row of an array on the host, which must stay in place until `take`.
  template <typename Number>
  const Column& add(const Number* rows, int width, int component) {
    static_assert(std::is_integral_v<Number> || std::is_same_v<Number, double>);
    Column& column = on_host_.emplace_back();
    column.cell_ = !std::is_integral_v<Number> ? Column::Cell::float64
                   : sizeof(Number) == 4       ? Column::Cell::int32
                                               : Column::Cell::int64;
    column.first_ = rows != nullptr ? reinterpret_cast<const std::byte*>(rows + component) : nullptr;
    column.stride_ = width * sizeof(Number);
    return column;
  }

  /// Returns the memory that the columns take.
  std::size_t bytes() const;
  /// Returns whether any column comes from the device.
  bool reads_device() const { return !on_device_.empty(); }
  /// Copies the columns, and waits for that. All recorded work must have been carried out.
  void take(SnapshotMemory& memory);

 private:
  std::size_t block_bytes(std::size_t row_bytes) const;
  void copy_from_device(Buffer& staging);
  void copy_from_host(std::byte* target);

  Context& context_;
  Atoms& atoms_;
  /// Until the snapshot is taken, a column's stride is that of its source. The key is the field and the component.
  std::map<std::pair<Field*, int>, Column> on_device_;
  std::list<Column> on_host_;
  SnapshotMemory::Block* block_ = nullptr;
};

}  // namespace mdaccel
