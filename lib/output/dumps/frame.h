// A frame is what one dump adds to one file on one step. It holds all that it needs, so any thread can write it.
#pragma once

#include <cstdio>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "lib/output/dumps/line_format.h"

namespace mdaccel {

/// Gives a table with one row of `width` numbers for each of `count` atoms.
struct FrameRows {
  /// Returns rows that hold a copy of these numbers.
  static FrameRows copy_of(const double* numbers, std::size_t count, int width);

  std::size_t count = 0;
  int width = 0;
  /// This writes `length` rows, from the one at `first` on. Several threads may call it at once.
  std::function<void(std::size_t first, std::size_t length, double* numbers)> fill;
};

/// Describes the bytes of a frame, and the file that they go to.
struct Frame {
  /// These append bytes as they are, rows as lines of text, and rows as their number of doubles and then those.
  void add_bytes(std::string bytes);
  void add_lines(const FrameRows& rows, const std::shared_ptr<const LineFormat>& format);
  void add_doubles(const FrameRows& rows);

  /// These two name the frame in an error.
  std::string dump_name;
  std::string file_name;
  /// This is null on a rank that only hands its rows to another.
  std::FILE* file = nullptr;
  /// This holds the file too, if it is to be closed after this frame. The deleter returns 0 for success.
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> own_file{nullptr, nullptr};
  /// This is the memory that the frame holds on to.
  std::size_t bytes_held = 0;

  /// If this is set, it is called before any piece, such as to sort the rows.
  std::function<void()> prepare;
  /// Each of these appends a part of the frame to an empty text. They run side by side, and are written in order.
  std::vector<std::function<void(std::string&)>> pieces;
  /// If this is set, it is called after the pieces have been written, and never beside that of another frame.
  std::function<void(std::FILE*)> finish;
};

}  // namespace mdaccel
