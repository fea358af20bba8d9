#include "lib/output/chunks/chunk_table.h"

#include <algorithm>
#include <numeric>

#include "lib/core/error.h"
#include "lib/ops/values/sources.h"

namespace mdaccel {
namespace {

constexpr const char* chunk_sums_file = "kernels/output/chunks/chunk_sums.cl";

// Threads and table entries are counted in ints.
constexpr std::size_t most_chunk_entries = std::size_t{1} << 30;
// Atomics on one cell take turns, so large chunks get more copies, until these hold so few atoms or are so many.
constexpr std::size_t atoms_per_chunk_cell = 8;
constexpr int most_chunk_copies = 256;
// Beyond so many cells the copies would no longer fit a card's cache.
constexpr std::size_t most_copied_chunk_cells = std::size_t{1} << 20;
// The first of the lanes adds up the others' shares one by one.
constexpr int most_chunk_lanes = 32;

// The kernels leave such a buffer as they find it, so only new memory needs a fill.
void reserve_zeros(geryon::Device& device, Buffer& buffer, std::size_t bytes) {
  if (bytes <= buffer.bytes()) return;
  device.reserve(buffer, bytes);
  device.fill(buffer, 0, buffer.bytes());
}

}  // namespace

ChunkTable::ChunkTable(StepProgram& program, Atoms& atoms, int terms)
    : program_(program), context_(program.context()), atoms_(atoms), rows_(program, atoms, 1 + terms) {
  check_order(context_.format().precision != Precision::single, "chunks are reduced only where there are doubles");
}

void ChunkTable::store(const Value& value, int column, int group_bits) {
  Task task(context_, group_bits);
  task.store(value, {rows_.field(), Access::overwrite}, width(), column);
  program_.add(std::move(task));
}

void ChunkTable::store_ids(const Chunks& chunks) {
  chunks_ = chunks.count;
  if (size() > most_chunk_entries) throw Error("the chunks have more than 2^30 numbers in all; use fewer chunks");
  store(chunks.group_bits != 0 ? values::is_in_group(chunks.group_bits) * chunks.id : chunks.id, 0, /*group_bits=*/0);
}

ChunkLaunch ChunkTable::launch_over(int chunks) const {
  const std::size_t most_rows = std::min(atoms_.owned() / atoms_per_chunk_cell, most_copied_chunk_cells / width());
  int copies = 1;
  while (copies < most_chunk_copies && std::size_t{2} * copies * chunks <= most_rows) copies *= 2;
  const int lanes = std::gcd(std::min(copies, most_chunk_lanes), context_.block_size());
  return {atoms_.owned(), chunks, width(), copies, lanes, /*finds_maxima=*/0, context_.status().slot()};
}

void ChunkTable::reduce(const Chunks& chunks, const std::vector<Value>& terms, Combine combine) {
  store_ids(chunks);
  for (int column = 1; column < width(); ++column) store(terms.at(column - 1), column, chunks.group_bits);
  program_.add(std::make_unique<PlainStage>([this, count = chunks_, combine] { launch_reduction(count, combine); }));
}

void ChunkTable::launch_reduction(int chunks, Combine combine) {
  ChunkLaunch launch = launch_over(chunks);
  launch.finds_maxima = combine == Combine::maximum ? 1 : 0;
  const std::size_t entries = static_cast<std::size_t>(chunks) * width();
  reserve_zeros(context_.device(), cells_, entries * launch.copies * CHUNK_CELL_BYTES);
  context_.device().reserve(table_, entries * sizeof(double));
  const Buffer& rows = rows_.field().claim(Access::read);
  const Buffer& status = context_.status().for_reading();
  const auto atoms = static_cast<std::size_t>(launch.atoms);
  context_.unitless_kernel("size_chunk_terms", chunk_sums_file)({atoms}, launch, rows, cells_, status);
  if (width() > 1) context_.unitless_kernel("add_chunk_terms", chunk_sums_file)({atoms}, launch, rows, cells_, status);
  context_.unitless_kernel("finish_chunks", chunk_sums_file)({entries * launch.lanes}, launch, cells_, table_, status);
}

void ChunkTable::sum_over_ranks() {
  if (context_.ranks().size() == 1) return;
  program_.flush();
  std::vector<double> rows = context_.device().read<double>(table_, size());
  context_.ranks().sum(rows.data(), rows.size());
  context_.device().assign(table_, rows);
}

void ChunkTable::assign(const Chunks& chunks, const std::vector<double>& rows) {
  program_.flush();
  context_.device().assign(table_, rows);
  store_ids(chunks);
  check_order(rows.size() == size(), "each chunk is given a whole row");
}

std::vector<Value> ChunkTable::spread() {
  rows_.field().claim(Access::modify);
  program_.add(std::make_unique<PlainStage>([this, count = chunks_] {
    context_.unitless_kernel("spread_chunks", chunk_sums_file)(
        {static_cast<std::size_t>(atoms_.owned())}, launch_over(count), table_, rows_.field().claim(Access::modify),
        context_.status().for_reading());
  }));
  std::vector<Value> columns;
  for (int column = 1; column < width(); ++column) columns.push_back(rows_.value(column));
  return columns;
}

ChunkTotals::ChunkTotals(StepProgram& program, const std::vector<Divisor>& divisors)
    : program_(program), context_(program.context()) {
  context_.device().assign(divisors_, divisors);
}

void ChunkTotals::add(const ChunkTable& sample) {
  size_ = sample.size();
  reserve_zeros(context_.device(), totals_, size_ * sizeof(double));
  program_.add(std::make_unique<PlainStage>([this, &sample, chunks = sample.chunks(), entries = size_] {
    const ChunkLaunch launch{0, chunks, sample.width(), 1, 1, 0, context_.status().slot()};
    context_.unitless_kernel("add_chunk_sample", chunk_sums_file)({entries}, launch, sample.buffer(), divisors_,
                                                                  totals_, context_.status().for_reading());
  }));
}

std::vector<double> ChunkTotals::take() {
  program_.flush();
  std::vector<double> totals = context_.device().read<double>(totals_, size_);
  context_.device().fill(totals_, 0, size_ * sizeof(double));
  return totals;
}

}  // namespace mdaccel
