#include "lib/output/dumps/frame.h"

#include <algorithm>

namespace mdaccel {
namespace {

// A piece takes a thread about 0.3 ms, which is long beside a lock or a system call, and short beside a frame.
constexpr std::size_t numbers_per_piece = 8192;

template <typename Encode>
void add_pieces(Frame& frame, const FrameRows& rows, const Encode& encode) {
  const auto shared = std::make_shared<const FrameRows>(rows);
  const std::size_t most = std::max<std::size_t>(numbers_per_piece / std::max(rows.width, 1), 1);
  for (std::size_t first = 0; first < rows.count; first += most) {
    frame.pieces.emplace_back([shared, encode, first, length = std::min(most, rows.count - first)](std::string& text) {
      std::vector<double> numbers(length * shared->width);
      shared->fill(first, length, numbers.data());
      encode(numbers, length, text);
    });
  }
}

}  // namespace

FrameRows FrameRows::copy_of(const double* numbers, std::size_t count, int width) {
  const auto copy = std::make_shared<const std::vector<double>>(numbers, numbers + count * width);
  return {count, width, [copy, width](std::size_t first, std::size_t length, double* target) {
            std::copy_n(copy->data() + first * width, length * width, target);
          }};
}

void Frame::add_bytes(std::string bytes) {
  bytes_held += bytes.size();
  pieces.emplace_back([bytes = std::move(bytes)](std::string& text) mutable { text = std::move(bytes); });
}

void Frame::add_lines(const FrameRows& rows, const std::shared_ptr<const LineFormat>& format) {
  add_pieces(*this, rows,
             [format, width = rows.width](const std::vector<double>& numbers, std::size_t count, std::string& text) {
               // That is enough for the default formats.
               constexpr std::size_t letters_per_number = 12;
               text.reserve(numbers.size() * letters_per_number);
               format->print(numbers.data(), count, width, text);
             });
}

void Frame::add_doubles(const FrameRows& rows) {
  const auto total = static_cast<int>(rows.count * rows.width);
  add_bytes({reinterpret_cast<const char*>(&total), sizeof(total)});
  add_pieces(*this, rows, [](const std::vector<double>& numbers, std::size_t /*count*/, std::string& text) {
    text.append(reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(double));
  });
}

}  // namespace mdaccel
