#include "lib/output/sample_log.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <limits>
#include <optional>
#include <utility>

#include "lib/core/error.h"

namespace mdaccel {
namespace {

constexpr const char* sample_log_file = "kernels/output/sample_log.cl";
constexpr std::size_t least_log_words = 1 << 18;
constexpr std::size_t word_bytes = sizeof(std::uint32_t);

template <typename Stored>
void decode(const std::uint32_t* words, std::size_t stride, std::vector<double>& values) {
  for (std::size_t k = 0; k < values.size(); ++k) {
    Stored value;
    std::memcpy(&value, words + k * stride, sizeof(value));
    values[k] = static_cast<double>(value);
  }
}

}  // namespace

struct Reading::Entry {
  SampleLog::Number type = SampleLog::Number::accum;
  std::vector<double> values;
  unsigned maxima = 0;
  /// These two count words.
  std::size_t start = 0;
  std::size_t stride = 2;
  bool is_float = false;
  bool has_come = false;
  /// This is set for scalars, which each rank that drives a device has in full.
  bool is_whole = false;
  std::optional<std::vector<double>> over_ranks;

  bool is_maximum(std::size_t index) const { return index < 32 && (maxima >> index & 1) != 0; }
};

const std::vector<double>& Reading::on_this_rank() const {
  if (!entry_->has_come) log_->fetch();
  return entry_->values;
}

const std::vector<double>& Reading::over_ranks() const {
  Communicator& ranks = log_->ranks();
  if (entry_->over_ranks) return *entry_->over_ranks;
  if (entry_->is_whole && !ranks.is_pooled()) return on_this_rank();
  std::vector<double> values = on_this_rank();
  for (std::size_t first = 0, end = 0; first < values.size(); first = end) {
    while (end < values.size() && entry_->is_maximum(end) == entry_->is_maximum(first)) ++end;
    entry_->is_maximum(first) ? ranks.maximize(&values[first], end - first) : ranks.sum(&values[first], end - first);
  }
  for (std::size_t k = 0; entry_->is_float && k < values.size(); ++k) {
    if (!entry_->is_maximum(k)) BlockSums::check_float_sum(values[k]);
  }
  return entry_->over_ranks.emplace(std::move(values));
}

Reading SampleLog::add_input(const SumInput& sums, const ReductionResult& held) {
  Reading reading;
  reading.log_ = this;
  reading.entry_ = std::make_shared<Reading::Entry>();
  reading.entry_->values.resize(sums.count);
  reading.entry_->maxima = sums.maxima;
  reading.entry_->has_come = sums.count == 0;
  if (sums.count == 0) return reading;
  inputs_.push_back({sums, held, reading.entry_});
  if (inputs_.size() == LOG_INPUTS) commit();
  return reading;
}

Reading SampleLog::read(const ReductionResult& sums) { return add_input(sums.as_input(0), sums); }

Reading SampleLog::read(const SumInput& sums) { return add_input(sums, {}); }

// Scalars pass as columns of one row each.
Reading SampleLog::read(ScalarPlace place, int count) {
  const auto first = (offsetof(Status, scalars) + place.offset) / context_.format().accum_bytes();
  Reading reading = add_input({nullptr, static_cast<int>(first), count, 0}, {});
  reading.entry_->is_whole = true;
  return reading;
}

Reading SampleLog::read(const Buffer& buffer, std::size_t count, Number type) {
  Reading reading;
  reading.log_ = this;
  Reading::Entry& entry = *(reading.entry_ = std::make_shared<Reading::Entry>());
  entry.type = type;
  entry.values.resize(count);
  entry.is_float = type == Number::accum && context_.format().precision == Precision::single;
  entry.stride = type == Number::int32 || entry.is_float ? 1 : 2;
  entry.has_come = count == 0;
  if (count == 0) return reading;
  const std::size_t words = count * entry.stride;
  // An even number of words keeps the sums that follow aligned.
  const LogPlace place = take_room((words + 1) / 2 * 2);
  entry.start = end_ - place.words;
  logged_.push_back(reading.entry_);
  // Each launch appends behind the last.
  program_.place_trailing_stages();
  program_.add(std::make_unique<PlainStage>([this, place, words, &buffer] {
    LogPlace now = place;
    now.slot = context_.status().slot();
    context_.unitless_kernel("log_words", sample_log_file)({words}, now, static_cast<int>(words),
                                                           context_.status().for_reading(), buffer, buffer_);
  }));
  return reading;
}

LogPlace SampleLog::take_room(std::size_t words) {
  if (words > static_cast<std::size_t>(std::numeric_limits<int>::max() / 2))
    throw Error("a sample has more than 2^29 numbers");
  if ((end_ + words) * word_bytes > buffer_.bytes()) {
    fetch_logged();
    const std::size_t least_bytes = std::min(least_log_words * word_bytes, context_.device().buffer_limit());
    context_.device().reserve(buffer_, std::max(least_bytes, (end_ + words) * word_bytes));
  }
  const LogPlace place{0, std::exchange(cursor_, 1 - cursor_), end_ == LOG_HEADER_WORDS, static_cast<int>(words)};
  end_ += words;
  return place;
}

void SampleLog::commit() {
  commit_by_end_of_turn();
  program_.place_trailing_stages();
}

void SampleLog::commit_by_end_of_turn() {
  if (inputs_.empty()) return;
  std::size_t columns = 0;
  for (const Input& input : inputs_) columns += input.sums.count;
  const LogPlace place = take_room(2 * columns);
  std::size_t start = end_ - place.words;
  std::vector<ReductionResult> held;
  std::vector<Input> inputs = std::exchange(inputs_, {});
  for (Input& input : inputs) {
    held.push_back(std::exchange(input.held, {}));
    input.entry->start = std::exchange(start, start + 2 * input.entry->values.size());
    logged_.push_back(input.entry);
  }
  program_.add_trailing(std::make_unique<PlainStage>([this, place, inputs] { launch_sums(place, inputs); }), held);
  // The next step's first half may change the scalars.
  const auto is_scalar = [](const Input& input) { return input.sums.launch == nullptr; };
  if (std::any_of(inputs.begin(), inputs.end(), is_scalar)) program_.place_trailing_stages();
}

void SampleLog::launch_sums(LogPlace place, const std::vector<Input>& inputs) {
  const Buffer& status = context_.status().for_reading();
  const Buffer none;
  std::array<const Buffer*, LOG_INPUTS> from{};
  from.fill(&none);
  LoggedSums sums{};
  int end = 0;
  for (std::size_t k = 0; k < LOG_INPUTS; ++k) {
    sums.end[k] = end += k < inputs.size() ? inputs[k].sums.count : 0;
    if (k >= inputs.size()) continue;
    const SumInput& input = inputs[k].sums;
    const BlockSums::Rows rows = input.launch != nullptr ? input.launch->for_one_block() : BlockSums::Rows{status, 1};
    from[k] = &rows.values;
    sums.rows[k] = rows.rows;
    sums.first[k] = input.first;
    sums.maxima[k] = input.maxima;
    inputs[k].entry->is_float = context_.format().precision == Precision::single;
  }
  place.slot = context_.status().slot();
  context_.unitless_kernel("log_sums", sample_log_file)({static_cast<std::size_t>(end) * context_.block_size()}, place,
                                                        sums, status, *from[0], *from[1], *from[2], *from[3], *from[4],
                                                        *from[5], *from[6], *from[7], buffer_);
}

void SampleLog::fetch() {
  commit();
  fetch_logged();
}

void SampleLog::fetch_logged() {
  if (logged_.empty()) return;
  program_.flush();
  const std::vector<std::uint32_t> words = context_.device().read<std::uint32_t>(buffer_, end_);
  end_ = LOG_HEADER_WORDS;
  cursor_ = 0;
  for (const auto& entry : std::exchange(logged_, {})) {
    const auto read = entry->type == Number::int32   ? decode<std::int32_t>
                      : entry->type == Number::int64 ? decode<std::int64_t>
                      : entry->is_float              ? decode<float>
                                                     : decode<double>;
    read(words.data() + entry->start, entry->stride, entry->values);
    for (std::size_t k = 0; context_.device().is_on_standby() && k < entry->values.size(); ++k) {
      if (entry->is_maximum(k)) entry->values[k] = -std::numeric_limits<double>::infinity();
    }
    entry->has_come = true;
  }
}

}  // namespace mdaccel
