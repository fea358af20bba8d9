#include "lib/output/chunks/chunk_ids.h"

#include <algorithm>
#include <limits>

namespace mdaccel {
namespace {

constexpr const char* chunk_ids_file = "kernels/output/chunks/chunk_ids.cl";

constexpr double lowest_chunk_id = std::numeric_limits<int>::min();
constexpr double no_chunk_id = 2 * lowest_chunk_id;

}  // namespace

ChunkIds::ChunkIds(StepProgram& program, Atoms& atoms)
    : program_(program), context_(program.context()), atoms_(atoms), columns_(program, atoms, 2) {}

void ChunkIds::choose(const ChunkChoice& choice, int group_bits) {
  const auto store = [&](const Value& id, int bits) {
    Task task(context_, bits);
    task.store(id, {columns_.field(), Access::overwrite}, columns_.width(), 0);
    program_.add(std::move(task));
  };
  if (group_bits != 0) store(no_chunk_id, 0);
  // As on the host's processor, a number that no int holds becomes the lowest.
  store(Value({"%1 == 0 ? %3 : fabs(%0) < -%2 ? trunc(%0) : %2",
               {choice.id, choice.is_included, lowest_chunk_id, no_chunk_id}}),
        group_bits);
}

int ChunkIds::largest() {
  Task task(context_, 0);
  task.reduce(columns_.value(0), /*finds_maximum=*/true);
  return static_cast<int>(std::max(program_.add(std::move(task))[0], -1.0));
}

std::vector<int> ChunkIds::in_use() {
  program_.flush();
  const int atoms = atoms_.owned();
  // The set is at most half full.
  int bits = 1;
  while (bits < 31 && (1U << bits) / 2 < static_cast<unsigned>(atoms)) ++bits;
  geryon::Device& device = context_.device();
  const std::size_t set_bytes = ((std::size_t{1} << bits) + 1) * sizeof(int);
  device.reserve(seen_, set_bytes);
  device.fill(seen_, 0, set_bytes);
  device.reserve(list_, (atoms + std::size_t{1}) * sizeof(int));
  device.fill(list_, 0, sizeof(int));
  context_.unitless_kernel("list_chunk_ids", chunk_ids_file)(
      {static_cast<std::size_t>(atoms)}, atoms, bits, context_.status().slot(), columns_.field().claim(Access::read),
      seen_, list_, context_.status().for_reading());
  std::vector<int> ids(device.read<int>(list_, 1).front());
  device.download(ids.data(), list_, ids.size() * sizeof(int), sizeof(int));
  std::sort(ids.begin(), ids.end());
  return ids;
}

void ChunkIds::keep(const std::vector<int>& ids) {
  program_.flush();
  context_.device().assign(kept_, ids);
  kept_count_ = static_cast<int>(ids.size());
}

Value ChunkIds::limited(int chunks, int stray) {
  return Value({"%0 < %1 ? 0 : %0 >= 1 && %0 <= %2 ? %0 : %3", {columns_.value(0), lowest_chunk_id, chunks, stray}});
}

Value ChunkIds::compressed(int stray) {
  columns_.field().claim(Access::modify);
  program_.add(std::make_unique<PlainStage>([this] {
    const int atoms = atoms_.owned();
    context_.unitless_kernel("number_chunk_ids", chunk_ids_file)(
        {static_cast<std::size_t>(atoms)}, atoms, kept_count_, context_.status().slot(), kept_,
        columns_.field().claim(Access::modify), context_.status().for_reading());
  }));
  return Value({"%0 < %1 ? 0 : %2 != 0 ? %2 : %3", {columns_.value(0), lowest_chunk_id, columns_.value(1), stray}});
}

}  // namespace mdaccel
